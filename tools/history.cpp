#include "history.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <filesystem>

#include <weft/io/output.hpp>

#include "outputs.hpp"
#include "report.hpp"

namespace command {
namespace {

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return extension;
}

/// In the fewest digits that read back as the same number.
std::string exactly(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

std::string table(const std::vector<double>& residuals) {
  std::string out = "iteration,residual\n";
  for (std::size_t k = 0; k < residuals.size(); ++k) {
    out += std::to_string(k) + "," + exactly(without_nan_sign(residuals[k])) + "\n";
  }
  return out;
}

constexpr int left = 72, top = 48, width = 600, height = 340;

std::string in_pixels(double value) { return exactly(std::round(10 * value) / 10); }

std::string label(double x, double y, const char* anchor, const std::string& text) {
  return "<text x=\"" + in_pixels(x) + "\" y=\"" + in_pixels(y) + "\" text-anchor=\"" + anchor +
         "\">" + as_xml_text(text) + "</text>\n";
}

/// The least of 1, 2, 5, 10, 20, ... that cuts `range` into eight pieces at most.
long tick_for(long range) {
  for (long power = 1;; power *= 10) {
    for (const long digit : {1, 2, 5}) {
      if (8 * digit * power >= range) return digit * power;
    }
  }
}

/// An SVG plot with a logarithmic y axis. Zero lies on the floor, and what isn't finite
/// is left out.
std::string plot(const std::string& title, const std::vector<double>& residuals) {
  long lowest = -1, highest = 0;
  for (const double residual : residuals) {
    if (!(residual > 0 && std::isfinite(residual))) continue;
    lowest = std::min(lowest, std::lround(std::floor(std::log10(residual))));
    highest = std::max(highest, std::lround(std::ceil(std::log10(residual))));
  }
  const long last = std::max(std::ssize(residuals) - 1, 1L);
  const auto x_of = [&](long k) {
    return left + width * static_cast<double>(k) / static_cast<double>(last);
  };
  const auto y_of = [&](double exponent) {
    const double down =
        (static_cast<double>(highest) - exponent) / static_cast<double>(highest - lowest);
    return top + height * std::min(down, 1.0);
  };

  std::string text = label(left, 28, "start", title) +
                     label(left + width / 2.0, top + height + 42, "middle", "iteration");
  std::string grid;
  for (long exponent = highest; exponent >= lowest; exponent -= tick_for(highest - lowest)) {
    const double y = y_of(static_cast<double>(exponent));
    grid += "M" + in_pixels(left) + " " + in_pixels(y) + "h" + in_pixels(width);
    text += label(left - 8, y + 4, "end", exponent == 0 ? "1" : "1e" + std::to_string(exponent));
  }
  for (long k = 0; k <= last; k += tick_for(last)) {
    grid += "M" + in_pixels(x_of(k)) + " " + in_pixels(top) + "v" + in_pixels(height);
    text += label(x_of(k), top + height + 20, "middle", std::to_string(k));
  }

  // Of the iterations that share a pixel, only the least and the greatest are drawn.
  std::string line;
  const long share = std::max(last / width, 1L);
  for (long first = 0; first < std::ssize(residuals); first += share) {
    const auto begin = residuals.begin() + first;
    const auto [least, most] =
        std::minmax_element(begin, begin + std::min(share, residuals.end() - begin));
    for (const auto at : {std::min(least, most), std::max(least, most)}) {
      if (!std::isfinite(*at)) continue;
      line +=
          in_pixels(x_of(at - residuals.begin())) + "," + in_pixels(y_of(std::log10(*at))) + " ";
    }
  }
  return R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="13" width=")" +
         in_pixels(left + width + 32) + R"(" height=")" + in_pixels(top + height + 56) + "\">\n" +
         "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n<path stroke=\"#ddd\" d=\"" +
         grid + "\"/>\n" + text +
         R"x(<text transform="rotate(-90)" y="18" text-anchor="middle" x=")x" +
         in_pixels(-top - height / 2.0) + "\">relative residual</text>\n" +
         R"(<polyline fill="none" stroke="#2f70ad" stroke-width="1.5" stroke-linecap="round" )"
         R"(stroke-linejoin="round" points=")" +
         line + "\"/>\n</svg>\n";
}

}  // namespace

void check_history_path(const std::string& path) {
  if (!path.empty() && extension_of(path) != ".csv" && extension_of(path) != ".svg") {
    throw weft::ArgumentError("--history is '" + path + "', but must end in .csv or .svg");
  }
}

void save_history(const std::string& path, const std::string& title,
                  const std::vector<double>& residuals) {
  if (path.empty()) return;
  weft::write_file(path, extension_of(path) == ".csv" ? table(residuals) : plot(title, residuals));
}

}  // namespace command
