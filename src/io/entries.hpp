// The body of a file. It is parsed into the widest types, so that one parser serves all the others.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <weft/detail/function_ref.hpp>

#include "header.hpp"

namespace weft::detail::io {

struct Entry {
  std::int64_t row;  ///< from 0, and inside the matrix
  std::int64_t column;
  double real;
  double imag;
  std::int64_t line;  ///< within its block of the file
};

/// What a run of lines holds, up to its first fault.
struct Parsed {
  std::vector<Entry> entries;
  std::int64_t lines = 0;
  std::int64_t first_empty = 0;  ///< in a bare column, the line of the first empty cell, or 0
  std::string fault;             ///< on the last of those lines

  void clear() {
    entries.clear();
    lines = first_empty = 0;
    fault.clear();
  }
};

class DiagonalCheck;

/// Values are rounded once, straight from their digits to the precision that will hold them.
enum class Precision : std::uint8_t { single, full };

enum class Taker : std::uint8_t { any_thread, caller };

/// Parses the rest of the file in parallel, and gives `take` the entries in their order, from one
/// thread at a time. It never gives more than the header promises, and throws if there are fewer.
/// Which of several faults it reports doesn't depend on the number of threads. The caller must then
/// call `diagonal.finish`.
void read_entries(Input& input, Precision precision, DiagonalCheck& diagonal,
                  FunctionRef<void(std::span<const Entry>)> take, Taker taker = Taker::any_thread);

}  // namespace weft::detail::io
