// The checks of `MultigridOptions`, and the table of a `MultigridDescription`.
#include <weft/multigrid/options.hpp>

#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <locale>
#include <sstream>

#include <weft/multigrid/detail/hierarchy.hpp>

namespace weft {

void detail::check_options(const char* op, const MultigridOptions& options, std::int64_t rows) {
  const auto check_range = [&](const char* name, auto value, int least, int most) {
    if (!(value >= least && value <= most))
      fail<ArgumentError>(op, ": ", name, " is ", value, ", but must be from ", least, " to ",
                          most);
  };
  const std::int64_t block_size = options.block_size.value_or(1);
  check_range("block_size", block_size, 1, most_block_size);
  check_range("strength_threshold", options.strength_threshold, 0, 1);
  check_range("sweeps", options.sweeps, 1, 4);
  check_range("coarsest_rows", options.coarsest_rows, 1, 4096);
  check_at_least(op, "max_levels", options.max_levels, 1);
  if (rows % block_size != 0) {
    fail<DimensionError>(op, ": A has ", rows, " rows, which the block size ", block_size,
                         " doesn't divide");
  }
}

std::string to_string(const MultigridDescription& description) {
  const auto megabytes = [](std::int64_t bytes) { return static_cast<double>(bytes) / 1e6; };
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << std::fixed << std::setprecision(2);
  const auto row = [&](const auto& first, const auto&... cells) {
    out << std::setw(5) << first;
    ((out << std::setw(13) << cells), ...) << '\n';
  };
  row("level", "rows", "entries", "entries of P", "MB");
  std::size_t number = 0;
  for (const auto& level : description.levels)
    row(number++, level.rows, level.entries, level.prolongator_entries, megabytes(level.bytes));
  out << "block size " << description.block_size << ", operator complexity "
      << description.operator_complexity << ", "
      << (description.is_hermitian ? "Galerkin" : "Petrov-Galerkin") << ", in "
      << (description.is_single ? "single" : "double") << " precision\n"
      << megabytes(description.bytes) << " MB, and " << megabytes(description.plan_bytes)
      << " MB of plans, set up in " << description.setup_seconds * 1e3 << " ms";
  return out.str();
}

}  // namespace weft
