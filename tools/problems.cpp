#include "problems.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>
#include <vector>

#include <weft/dense/array_view.hpp>
#include <weft/error.hpp>

namespace problems {
namespace {

// In the order of the enumerators.
constexpr std::array<std::string_view, 3> stencil_names{"poisson2d", "poisson3d", "hpcg"};

struct Step {
  int x, y, z;
};

/// The points of a stencil, in the order of their columns.
std::vector<Step> steps_of(Stencil stencil) {
  std::vector<Step> steps;
  for (int i = 0; i < 27; ++i) {
    const Step step{.x = i % 3 - 1, .y = i / 3 % 3 - 1, .z = i / 9 - 1};
    const bool on_axis = std::abs(step.x) + std::abs(step.y) + std::abs(step.z) <= 1;
    if (stencil == Stencil::hpcg || (on_axis && (stencil == Stencil::poisson3d || step.z == 0))) {
      steps.push_back(step);
    }
  }
  return steps;
}

[[noreturn]] void refuse_as_vast(std::string_view name) {
  throw weft::LimitError(std::string(name) + ": that is more entries than any memory holds");
}

void check_memory(const std::string& name, double bytes, std::int64_t limit) {
  if (bytes <= static_cast<double>(limit)) return;
  throw weft::LimitError(name + ": the matrix takes " +
                         std::to_string(std::llround(std::ceil(bytes / 0x1p20))) +
                         " MiB of memory, but the limit is " + std::to_string(limit >> 20) +
                         " MiB; choose a smaller size");
}

template <class Use>
void for_each_column(const std::vector<Step>& steps, std::int64_t n, std::int64_t row,
                     const Use& use) {
  const auto inside = [n](std::int64_t i) { return i >= 0 && i < n; };
  const std::int64_t x = row % n, y = row / n % n, z = row / n / n;
  for (const Step& step : steps) {
    if (inside(x + step.x) && inside(y + step.y) && inside(z + step.z))
      use(row + (step.z * n + step.y) * n + step.x);
  }
}

template <class T, class Index, class Offset>
weft::CsrMatrix<T, weft::Serial, Index, Offset> stencil_rows(Stencil stencil, std::int64_t n,
                                                             std::int64_t cols, weft::Slice rows,
                                                             std::int64_t entries) {
  weft::Vector<Offset, weft::Serial> offsets({}, rows.count + 1);
  weft::Vector<Index, weft::Serial> columns({}, entries, weft::uninitialized);
  weft::Vector<T, weft::Serial> values({}, entries, weft::uninitialized);
  const std::vector<Step> steps = steps_of(stencil);
  const auto centre = static_cast<double>(steps.size() - 1);
  Offset k = 0;
  for (std::int64_t i = 0; i < rows.count; ++i) {
    for_each_column(steps, n, rows.first + i, [&](std::int64_t column) {
      columns[k] = static_cast<Index>(column);
      values[k++] = column == rows.first + i ? centre : -1.0;
    });
    offsets[i + 1] = k;
  }
  return {rows.count, cols, std::move(offsets), std::move(columns), std::move(values)};
}

}  // namespace

Problem::Problem(Stencil stencil, std::int64_t n) : stencil_(stencil), n_(n) {
  if (n < 1) throw weft::ArgumentError(name() + ": the size must be at least 1");
  if (std::pow(3 * static_cast<double>(n), dimensions()) > 0x1p62) refuse_as_vast(name());
}

std::optional<Problem> Problem::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto known = std::ranges::find(stencil_names, text.substr(0, colon));
  if (colon == std::string_view::npos || known == stencil_names.end()) return std::nullopt;

  std::int64_t n = 0;
  const char* const end = text.data() + text.size();
  const auto [last, error] = std::from_chars(text.data() + colon + 1, end, n);
  if (error == std::errc::result_out_of_range) refuse_as_vast(text);
  if (error != std::errc{} || last != end) {
    throw weft::ArgumentError(std::string(text) + ": the size must be a whole number, as in " +
                              std::string(*known) + ":100");
  }
  return Problem(static_cast<Stencil>(known - stencil_names.begin()), n);
}

std::string Problem::name() const {
  return std::string(stencil_names[static_cast<std::size_t>(stencil_)]) + ":" + std::to_string(n_);
}

std::int64_t Problem::rows() const { return dimensions() == 2 ? n_ * n_ : n_ * n_ * n_; }

std::int64_t Problem::entries() const {
  if (stencil_ == Stencil::hpcg) return (3 * n_ - 2) * (3 * n_ - 2) * (3 * n_ - 2);
  const std::int64_t edges = dimensions() * (rows() / n_) * (n_ - 1);
  return rows() + 2 * edges;
}

template <class T, class Index, class Offset>
weft::CsrMatrix<T, weft::Serial, Index, Offset> Problem::generate(
    std::int64_t max_memory_bytes) const {
  const std::int64_t size = rows();
  if (size > std::numeric_limits<Index>::max() || entries() > std::numeric_limits<Offset>::max()) {
    throw weft::LimitError(name() + ": " + std::to_string(entries()) +
                           " entries need wider index types");
  }
  check_memory(name(),
               static_cast<double>(size) * sizeof(Offset) +
                   static_cast<double>(entries()) * (sizeof(Index) + sizeof(T)),
               max_memory_bytes);

  return stencil_rows<T, Index, Offset>(stencil_, n_, size, {0, size}, entries());
}

template <class T>
weft::CsrMatrix<T, weft::Serial, std::int64_t> Problem::generate_rows(
    std::int64_t first, std::int64_t count, std::int64_t max_memory_bytes) const {
  const std::vector<Step> steps = steps_of(stencil_);
  check_memory(name(),
               static_cast<double>(count) * static_cast<double>(8 + steps.size() * (8 + sizeof(T))),
               max_memory_bytes);
  std::int64_t own = 0;
  for (std::int64_t row = first; row < first + count; ++row)
    for_each_column(steps, n_, row, [&](std::int64_t /*column*/) { ++own; });
  return stencil_rows<T, std::int64_t, std::int64_t>(stencil_, n_, rows(), {first, count}, own);
}

template weft::CsrMatrix<double, weft::Serial, std::int64_t> Problem::generate_rows(
    std::int64_t, std::int64_t, std::int64_t) const;
template weft::CsrMatrix<weft::Complex<double>, weft::Serial, std::int64_t> Problem::generate_rows(
    std::int64_t, std::int64_t, std::int64_t) const;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define WEFT_GENERATE(Index, Offset)                                                              \
  template weft::CsrMatrix<double, weft::Serial, Index, Offset> Problem::generate(std::int64_t)   \
      const;                                                                                      \
  template weft::CsrMatrix<weft::Complex<double>, weft::Serial, Index, Offset> Problem::generate( \
      std::int64_t) const
// NOLINTEND(bugprone-macro-parentheses)
WEFT_GENERATE(std::int32_t, std::int32_t);
WEFT_GENERATE(std::int32_t, std::int64_t);
WEFT_GENERATE(std::int64_t, std::int64_t);

}  // namespace problems
