// What the readers of whole files and of pieces share: the checks of a header against the types and
// the limits, and the errors.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <string>

#include <weft/io/matrix_market.hpp>

#include "assemble.hpp"
#include "entries.hpp"
#include "header.hpp"

namespace weft::detail {

struct MatrixMarketAccess {
  static io::Input& input(const MatrixMarketFile& file) {
    if (file.input_ == nullptr) fail<ArgumentError>("the MatrixMarketFile has been read already");
    return *file.input_;
  }
};

namespace io {

/// What the checks need to know of the types that a file is read into.
struct Types {
  bool is_complex;
  Precision precision;
  std::size_t value_bytes;
  std::size_t index_bytes;
  std::size_t offset_bytes;
};

template <class T, class Index = std::int64_t, class Offset = Index>
inline constexpr Types types_of{
    .is_complex = ComplexValue<T>,
    .precision = std::same_as<RealOf<T>, float> ? Precision::single : Precision::full,
    .value_bytes = sizeof(T),
    .index_bytes = sizeof(Index),
    .offset_bytes = sizeof(Offset)};

template <class T>
T value_of(const Entry& entry) {
  if constexpr (ComplexValue<T>) {
    return {static_cast<RealOf<T>>(entry.real), static_cast<RealOf<T>>(entry.imag)};
  } else {
    return static_cast<T>(entry.real);
  }
}

/// In floating point, since a header's sizes may overflow any integer.
inline double bytes_of(std::int64_t count, std::size_t each) {
  return static_cast<double>(count) * static_cast<double>(each);
}

inline void check_memory(const Lines& lines, double bytes, const std::string& what) {
  const std::int64_t limit = lines.options().max_memory_bytes;
  if (bytes <= static_cast<double>(limit)) return;
  lines.refuse(lines.line(), "reading ", what, " takes ",
               static_cast<std::int64_t>(std::ceil(bytes / 0x1p20)),
               " MiB of memory, but the limit is ", limit >> 20, " MiB (max_memory_bytes)");
}

inline void check_field(const Input& input, const Types& types) {
  if (input.layout.field == Header::Field::complex && !types.is_complex) {
    input.lines.fail(input.lines.line(), "the values are complex, but are being read as real; ",
                     "read them as weft::Complex");
  }
}

inline void check_offsets(const Lines& lines, std::int64_t entries, const Types& types) {
  if (types.offset_bytes == 4 && entries > std::numeric_limits<std::int32_t>::max()) {
    lines.refuse(lines.line(), entries,
                 " entries are past what 32-bit offsets reach; make Offset a std::int64_t");
  }
}

inline void check_matrix(const Input& input, const Types& types, int shares = 1) {
  const auto& [lines, layout] = input;
  if (layout.format == Header::Format::plain)
    lines.fail(lines.line() + 1, lacks_banner("a bare column"));
  check_field(input, types);
  const std::string shape = message(layout.rows, " x ", layout.cols);
  if (types.index_bytes == 4 &&
      std::max(layout.rows, layout.cols) > std::numeric_limits<std::int32_t>::max()) {
    lines.refuse(lines.line(), shape,
                 " is past what 32-bit indices reach; make Index a std::int64_t");
  }
  check_offsets(lines, layout.entries, types);

  const std::size_t stored = types.index_bytes + types.value_bytes;
  const std::size_t copies = layout.symmetry == Header::Symmetry::general ? 1 : 2;
  check_memory(lines,
               (bytes_of(layout.rows, types.offset_bytes) +
                bytes_of(layout.entries, types.index_bytes + stored + copies * stored)) /
                   shares,
               message(shape, " with ", layout.entries, " entries"));
}

inline void check_vector(const Input& input, const Types& types) {
  const auto& [lines, layout] = input;
  check_field(input, types);
  if (layout.format == Header::Format::plain) return;
  if (layout.rows != 1 && layout.cols != 1) {
    lines.fail(lines.line(), "expected a vector, but this is a ", layout.rows, " x ", layout.cols,
               " matrix");
  }
}

/// The first value is assigned, as adding it to zero would lose the sign of a -0.
template <class T>
void add_element(T& element, T value, std::int64_t row, std::int64_t column) {
  element = element == T{0} ? value : add_duplicate(element, value, row, column);
}

/// Gives the exception in flight the file's name, if it lacks it.
[[noreturn]] inline void rethrow_named(const std::string& name) {
  try {
    throw;
  } catch (const Fault& fault) {
    throw FileError(name, 0, fault.what());
  } catch (const OutOfMemoryError& error) {
    fail<OutOfMemoryError>(name, ": ", error.what());
  } catch (const std::bad_alloc&) {
    fail<OutOfMemoryError>(name, ": out of host memory");
  }
}

}  // namespace io
}  // namespace weft::detail
