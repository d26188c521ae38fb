#include "spy.hpp"

#include <array>
#include <cmath>
#include <cstddef>

#include "report.hpp"

namespace command {
namespace {

constexpr int side = 512;  // of the plot, in pixels
constexpr int margin = 24;
constexpr int heading = 64;
// From sparse to dense. The lightest still shows on white, so that a lone entry isn't lost.
constexpr std::array shades{"#9cc3e4", "#74a9d6", "#4e8dc4", "#2f70ad", "#1a538e", "#0b376b"};

std::string number(std::int64_t value) { return std::to_string(value); }

std::string text_at(int y, const std::string& text) {
  return R"(<text x=")" + number(margin) + R"(" y=")" + number(y) + R"(">)" + as_xml_text(text) +
         "</text>\n";
}

/// On a logarithmic scale, since a few cells often hold most of the entries.
std::size_t shade_of(std::int64_t count, std::int64_t most) {
  const double share = most == 1 ? 1 : std::log(count) / std::log(most);
  return static_cast<std::size_t>(std::lround(share * (shades.size() - 1)));
}

}  // namespace

std::string Spy::svg(const std::string& title) const {
  const std::int64_t most = counts_.empty() ? 0 : std::ranges::max(counts_);
  std::array<std::string, shades.size()> paths;
  for (std::int64_t i = 0; i < down_ * across_; ++i) {
    const std::int64_t count = counts_[static_cast<std::size_t>(i)];
    if (count > 0)
      paths[shade_of(count, most)] +=
          "M" + number(i % across_) + " " + number(i / across_) + "h1v1h-1z";
  }

  // The plot has the matrix's proportions, unless that would leave a sliver.
  const auto longest = static_cast<double>(std::max({rows_, cols_, std::int64_t{1}}));
  const auto pixels = [&](std::int64_t extent) {
    return std::max(std::lround(side * static_cast<double>(extent) / longest), side / 8L);
  };
  const std::string frame = R"( x=")" + number(margin) + R"(" y=")" + number(heading) +
                            R"(" width=")" + number(pixels(cols_)) + R"(" height=")" +
                            number(pixels(rows_)) + '"';
  const std::int64_t bottom = heading + pixels(rows_);

  std::string out =
      R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="13" width=")" +
      number(side + 2 * margin) + R"(" height=")" + number(bottom + margin + 12) + "\">\n" +
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n" + text_at(26, title) +
      text_at(48, number(rows_) + " x " + number(cols_) + ", " + number(entries_) + " entries");
  out += "<svg" + frame + R"( viewBox="0 0 )" + number(across_) + " " + number(down_) +
         R"(" preserveAspectRatio="none" shape-rendering="crispEdges">)"
         "\n";
  for (std::size_t i = 0; i < shades.size(); ++i) {
    if (!paths[i].empty())
      out += R"(<path fill=")" + std::string(shades[i]) + R"(" d=")" + paths[i] + "\"/>\n";
  }
  out += "</svg>\n<rect" + frame + " fill=\"none\" stroke=\"#555\"/>\n";
  if (cell_rows_ > 1 || cell_cols_ > 1) {
    out += text_at(static_cast<int>(bottom) + 22,
                   "A cell is " + number(cell_rows_) + " x " + number(cell_cols_) +
                       ". Darker is denser, up to " + number(most) + " entries.");
  }
  return out + "</svg>\n";
}

}  // namespace command
