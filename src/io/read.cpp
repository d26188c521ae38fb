// Reads a matrix or a vector: checks the header against the types and limits, and
// builds the result.
#include <cmath>
#include <limits>
#include <new>
#include <span>
#include <vector>

#include <weft/io/matrix_market.hpp>
#include <weft/view_of.hpp>

#include "assemble.hpp"
#include "diagonal.hpp"
#include "entries.hpp"
#include "header.hpp"
#include "instantiate.hpp"

namespace weft::detail {

struct MatrixMarketAccess {
  static io::Input& input(const MatrixMarketFile& file) {
    if (file.input_ == nullptr) fail<ArgumentError>("the MatrixMarketFile has been read already");
    return *file.input_;
  }
};

namespace io {
namespace {

using Format = Header::Format;
using Symmetry = Header::Symmetry;

/// What the checks need to know of the types that a file is read into.
struct Types {
  bool is_complex;
  Precision precision;
  std::size_t value_bytes;
  std::size_t index_bytes;
  std::size_t offset_bytes;
};

template <class T, class Index = std::int64_t, class Offset = Index>
constexpr Types types_of{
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
double bytes_of(std::int64_t count, std::size_t each) {
  return static_cast<double>(count) * static_cast<double>(each);
}

void check_memory(const Lines& lines, double bytes, const std::string& what) {
  const std::int64_t limit = lines.options().max_memory_bytes;
  if (bytes <= static_cast<double>(limit)) return;
  lines.refuse(lines.line(), "reading ", what, " takes ",
               static_cast<std::int64_t>(std::ceil(bytes / 0x1p20)),
               " MiB of memory, but the limit is ", limit >> 20, " MiB (max_memory_bytes)");
}

void check_field(const Input& input, const Types& types) {
  if (input.layout.field == Header::Field::complex && !types.is_complex) {
    input.lines.fail(input.lines.line(), "the values are complex, but are being read as real; ",
                     "read them as weft::Complex");
  }
}

void check_offsets(const Lines& lines, std::int64_t entries, const Types& types) {
  if (types.offset_bytes == 4 && entries > std::numeric_limits<std::int32_t>::max()) {
    lines.refuse(lines.line(), entries,
                 " entries are past what 32-bit offsets reach; make Offset a std::int64_t");
  }
}

void check_matrix(const Input& input, const Types& types) {
  const auto& [lines, layout] = input;
  if (layout.format == Format::plain) lines.fail(lines.line() + 1, lacks_banner("a bare column"));
  check_field(input, types);
  const std::string shape = message(layout.rows, " x ", layout.cols);
  if (types.index_bytes == 4 &&
      std::max(layout.rows, layout.cols) > std::numeric_limits<std::int32_t>::max()) {
    lines.refuse(lines.line(), shape,
                 " is past what 32-bit indices reach; make Index a std::int64_t");
  }
  check_offsets(lines, layout.entries, types);

  const std::size_t stored = types.index_bytes + types.value_bytes;
  const std::size_t copies = layout.symmetry == Symmetry::general ? 1 : 2;
  check_memory(lines,
               bytes_of(layout.rows, types.offset_bytes) +
                   bytes_of(layout.entries, types.index_bytes + stored + copies * stored),
               message(shape, " with ", layout.entries, " entries"));
}

void check_vector(const Input& input, const Types& types) {
  const auto& [lines, layout] = input;
  check_field(input, types);
  if (layout.format == Format::plain) return;
  if (layout.rows != 1 && layout.cols != 1) {
    lines.fail(lines.line(), "expected a vector, but this is a ", layout.rows, " x ", layout.cols,
               " matrix");
  }
  const std::int64_t size = layout.rows * layout.cols;
  check_memory(lines, bytes_of(size, types.value_bytes), message(size, " elements"));
}

template <class T, class Index>
ListedEntries<T, Index> read_listed(Input& input, DiagonalCheck& diagonal) {
  ListedEntries<T, Index> listed(input.layout.entries);
  std::int64_t count = 0;
  read_entries(input, types_of<T>.precision, diagonal, [&](std::span<const Entry> entries) {
    std::int64_t k = std::exchange(count, count + std::ssize(entries));
    std::int64_t last_row = k > 0 ? listed.rows[k - 1] : 0;
    std::int64_t off_diagonal = 0;
    bool is_by_row = true;
    for (const Entry& entry : entries) {
      listed.rows[k] = static_cast<Index>(entry.row);
      listed.columns[k] = static_cast<Index>(entry.column);
      listed.values[k++] = value_of<T>(entry);
      off_diagonal += entry.row != entry.column ? 1 : 0;
      is_by_row &= entry.row >= last_row;
      last_row = entry.row;
    }
    listed.off_diagonal += off_diagonal;
    listed.is_by_row &= is_by_row;
  });
  return listed;
}

template <class T, class Index, class Offset>
CsrMatrix<T, Serial, Index, Offset> read_matrix(Input& input) {
  check_matrix(input, types_of<T, Index, Offset>);
  DiagonalCheck diagonal(input);
  ListedEntries<T, Index> listed = read_listed<T, Index>(input, diagonal);
  const bool has_mirror = input.layout.symmetry != Symmetry::general;
  const std::int64_t entries = listed.rows.size() + (has_mirror ? listed.off_diagonal : 0);
  check_offsets(input.lines, entries, types_of<T, Index, Offset>);
  auto A = Assembly<T, Index, Offset>::run(input.layout, std::move(listed), entries);
  diagonal.finish([&](std::int64_t row) {
    using std::abs;
    double largest = 0;
    for (Offset k = A.offsets()[row]; k < A.offsets()[row + 1]; ++k) {
      largest = std::max<double>(largest, abs(A.values()[k]));
    }
    return largest;
  });
  return A;
}

template <class T>
Vector<T, Serial> read_plain_column(Input& input, DiagonalCheck& diagonal) {
  std::vector<T> values;
  read_entries(input, types_of<T>.precision, diagonal, [&](std::span<const Entry> entries) {
    // While a std::vector grows, it holds three times its size.
    const std::int64_t size = std::ssize(values) + std::ssize(entries);
    check_memory(input.lines, bytes_of(size, 3 * sizeof(T)), message(size, " elements or more"));
    for (const Entry& entry : entries) values.push_back(value_of<T>(entry));
  });
  return copy_to(Serial{}, view_of(values));
}

template <class T>
Vector<T, Serial> read_vector(Input& input) {
  check_vector(input, types_of<T>);
  DiagonalCheck diagonal(input);
  if (input.layout.format == Format::plain) return read_plain_column<T>(input, diagonal);
  Vector<T, Serial> x({}, input.layout.rows * input.layout.cols);
  read_entries(input, types_of<T>.precision, diagonal, [&](std::span<const Entry> entries) {
    for (const Entry& entry : entries) {
      // The first value is assigned, as adding it to zero would lose the sign of a -0.
      T& element = x[entry.row + entry.column];
      const T value = value_of<T>(entry);
      element = element == T{0} ? value : add_duplicate(element, value, entry.row, entry.column);
    }
  });
  diagonal.finish([](std::int64_t /*row*/) { return 0.0; });  // a square vector has one element
  return x;
}

/// Gives the exception in flight the file's name, if it lacks it.
[[noreturn]] void rethrow_named(const std::string& name) {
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

}  // namespace
}  // namespace io

template <class T, class Index, class Offset>
CsrMatrix<T, Serial, Index, Offset> MatrixFileOps<T, Index, Offset>::read(MatrixMarketFile& file) {
  io::Input& input = MatrixMarketAccess::input(file);
  try {
    return io::read_matrix<T, Index, Offset>(input);
  } catch (...) {
    io::rethrow_named(input.lines.name());
  }
}

template <class T>
Vector<T, Serial> VectorFileOps<T>::read(MatrixMarketFile& file) {
  io::Input& input = MatrixMarketAccess::input(file);
  try {
    return io::read_vector<T>(input);
  } catch (...) {
    io::rethrow_named(input.lines.name());
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define WEFT_READ_MATRIX(T, Index, Offset)                                            \
  template CsrMatrix<T, Serial, Index, Offset> MatrixFileOps<T, Index, Offset>::read( \
      MatrixMarketFile&)
#define WEFT_READ(T)                            \
  WEFT_IO_FOR_INDEX_PAIRS(WEFT_READ_MATRIX, T); \
  template Vector<T, Serial> VectorFileOps<T>::read(MatrixMarketFile&)
// NOLINTEND(bugprone-macro-parentheses)
WEFT_IO_FOR_VALUES(WEFT_READ);

}  // namespace weft::detail

namespace weft {

MatrixMarketFile::MatrixMarketFile(const detail::Path& path, const ReadOptions& options) {
  try {
    input_ = std::make_unique<detail::io::Input>(path.name(), options);
  } catch (...) {
    detail::io::rethrow_named(path.name());
  }
  header_ = static_cast<const MatrixMarketHeader&>(input_->layout);
}

MatrixMarketFile::MatrixMarketFile(MatrixMarketFile&&) noexcept = default;
MatrixMarketFile& MatrixMarketFile::operator=(MatrixMarketFile&&) noexcept = default;
MatrixMarketFile::~MatrixMarketFile() = default;

}  // namespace weft
