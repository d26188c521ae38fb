#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <weft/detail/minmax.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/space/detail/host_memory.hpp>

namespace weft::detail {

/// What bounds the entries of a matrix that is yet to be allocated.
struct EntryLimit {
  std::size_t offset_bytes;
  std::size_t entry_bytes;
  std::int64_t memory_bytes;
  const char* subject = "the result";

  [[nodiscard]] bool admits(std::int64_t entries) const;
  /// Throws LimitError if the offsets can't count that many, and OutOfMemoryError if the memory
  /// can't hold them.
  void check(const char* op, std::int64_t entries) const;

  /// For an intermediate result, whose offsets are as wide as it needs.
  [[nodiscard]] EntryLimit intermediate(const char* name) const {
    return {8, entry_bytes, memory_bytes, name};
  }
  /// With the memory that is left beside that many entries of other matrices.
  [[nodiscard]] EntryLimit beside(std::int64_t entries) const {
    const std::int64_t left = memory_bytes - entries * static_cast<std::int64_t>(entry_bytes);
    return {offset_bytes, entry_bytes, max(left, 0), subject};
  }
  template <class Pattern>
  [[nodiscard]] EntryLimit beside(const Pattern& A, const Pattern& B) const {
    return beside(A.entries() + (A.columns == B.columns ? 0 : B.entries()));
  }
};

/// The limit of a `CsrMatrix`. A device refuses an allocation that is too large. Linux may grant
/// one and kill the process later, so host memory is judged beforehand.
template <class Matrix>
EntryLimit entry_limit() {
  using Native = typename NativeMemory<typename Matrix::space_type::memory_type>::type;
  return {sizeof(typename Matrix::offset_type),
          sizeof(typename Matrix::index_type) + sizeof(typename Matrix::value_type),
          std::same_as<Native, HostMemory> ? host_capacity() : highest<std::int64_t>};
}

}  // namespace weft::detail
