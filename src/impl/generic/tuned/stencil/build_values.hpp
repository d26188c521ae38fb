// Finds out whether a stencil matrix is symmetric or has few kinds of rows, and lays out
// its values.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include <weft/detail/hash.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/tuned/stencil/build_pattern.hpp>
#include <weft/impl/generic/tuned/values.hpp>
#include <weft/tuned/detail/sliced.hpp>

namespace weft::detail::stencil {

/// A CSR matrix, with masks in place of its columns.
template <class T>
struct Source {
  AnyIndices offsets;
  const Mask* masks;
  const T* values;

  [[nodiscard]] WEFT_HOST_DEVICE bool has(std::int64_t row, int d) const {
    return (masks[row] >> d & 1) != 0;
  }
  [[nodiscard]] WEFT_HOST_DEVICE T at(std::int64_t row, int d) const {
    return values[offsets[row] + sliced::count_lanes(masks[row] & ((Mask{1} << d) - 1))];
  }

  [[nodiscard]] WEFT_HOST_DEVICE bool are_alike(std::int64_t row, std::int64_t other) const {
    if (masks[row] != masks[other]) return false;
    const T *own = values + offsets[row], *others = values + offsets[other];
    bool is_same = true;
    for (std::int64_t k = offsets[row + 1] - offsets[row]; k-- > 0;)
      is_same &= same_bits(own[k], others[k]);
    return is_same;
  }

  [[nodiscard]] WEFT_HOST_DEVICE std::uint64_t hash_of(std::int64_t row) const {
    const auto bits = [](RealOf<T> x) {
      return static_cast<std::int64_t>(bits_as<AtomicBits<RealOf<T>>>(x));
    };
    std::uint64_t sum = hash(masks[row]);
    for (std::int64_t begin = offsets[row], k = begin, end = offsets[row + 1]; k < end; ++k) {
      const Complex<RealOf<T>> value(values[k]);
      sum += hash(k - begin + (Real<T> ? 0 : bits(value.imag()) / 2), bits(value.real()));
    }
    return hash(0, static_cast<std::int64_t>(sum));
  }
};

/// Whether A has the bits of its transpose. Waits.
template <class T, class Space>
bool is_symmetric(const char* op, Space space, const Pattern& pattern, const Source<T>& A) {
  const int last = pattern.diagonals - 1;
  for (int d = 0; d <= last; ++d) {
    if (pattern.offsets[d] != -pattern.offsets[last - d]) return false;
  }
  const auto differs = WEFT_LAMBDA(std::int64_t row) {
    bool found = false;
    for (int d = 0; d <= last; ++d) {
      if (!A.has(row, d)) continue;
      const std::int64_t column = row + pattern.offsets[d];
      found |= !A.has(column, last - d) ||
               (column > row && !same_bits(A.at(row, d), A.at(column, last - d)));
    }
    return found;
  };
  return pattern.rows == pattern.cols && none_of(op, space, pattern.rows, differs);
}

/// Rows of one kind have the same diagonals and values.
template <class Space>
struct Kinds {
  Vector<std::int32_t, Space> of_rows;
  Vector<std::int32_t, Space> first_rows;  // of each kind, ascending
};

/// Whether neighbouring rows mostly read neighbouring values, or all values fit the L1 cache.
/// Otherwise the gathers would cost more than the bytes that are saved. Waits.
template <class Space>
bool are_local(const char* op, const Kinds<Space>& kinds) {
  if (kinds.first_rows.size() <= 256) return true;
  const std::int32_t* kind = kinds.of_rows.data();
  const std::int64_t rows = kinds.of_rows.size();
  const auto jumps = await<std::int64_t>(kinds.of_rows.space(), [&](std::int64_t* count) {
    Backend<Space>::reduce(
        op, kinds.of_rows.space(), rows - 1, Sum<std::int64_t>{},
        WEFT_LAMBDA(std::int64_t i) {
          return std::int64_t{max(kind[i + 1] - kind[i], kind[i] - kind[i + 1]) > 4};
        },
        StoreTo<std::int64_t>{count});
  });
  return jumps <= rows / 4;
}

/// A's kinds of rows, if there are so few that it pays to store each once. Waits.
template <class T, class Space>
std::optional<Kinds<Space>> find_kinds(const char* op, Space space, std::int64_t rows,
                                       const Source<T>& A) {
  const BoundedSetStorage<Space> storage(space, rows / 8);
  const BoundedSet found = storage.set;
  Vector<std::int32_t, Space> of_rows(space, rows, uninitialized);
  std::int32_t* kind = of_rows.data();
  // Each kind's slot ends up with its first row.
  Backend<Space>::for_each(
      op, space, rows,
      WEFT_LAMBDA(std::int64_t i) {
        if (found.has_overflowed()) return;
        const auto row = static_cast<std::int32_t>(i);
        std::int32_t* slot = found.insert(
            row, A.hash_of(row), [&](std::int32_t other) { return A.are_alike(row, other); });
        if (slot == nullptr) return;
        if (row < atomic_read(slot)) weft::atomic_min(slot, row);
        kind[row] = static_cast<std::int32_t>(slot - found.slots);
      },
      1024);
  if (storage.has_overflowed()) return {};

  const auto [numbers, count] = offsets_from(
      op, space, rows, WEFT_LAMBDA(std::int64_t row) { return found.slots[kind[row]] == row; });
  Kinds<Space> kinds{std::move(of_rows), {space, count, uninitialized}};
  std::int32_t* first_rows = kinds.first_rows.data();
  const std::int64_t* number = numbers.data();
  Backend<Space>::for_each(
      op, space, rows,
      WEFT_LAMBDA(std::int64_t row) {
        const std::int32_t first = found.slots[kind[row]];
        kind[row] = static_cast<std::int32_t>(number[first]);
        if (first == row) first_rows[kind[row]] = first;
      },
      1024);
  return are_local(op, kinds) ? std::optional(std::move(kinds)) : std::nullopt;
}

/// Whether the rows of each kind are still alike in A. Waits.
template <class T, class Space>
bool still_hold(const char* op, const Kinds<Space>& kinds, const Source<T>& A) {
  const std::int32_t *kind = kinds.of_rows.data(), *first_rows = kinds.first_rows.data();
  return none_of(
      op, kinds.of_rows.space(), kinds.of_rows.size(),
      WEFT_LAMBDA(std::int64_t row) { return !A.are_alike(row, first_rows[kind[row]]); });
}

/// Where the diagonals from `first` on are stored, each with `length` values. They lie in falling
/// order. So where a diagonal below the main one starts before its mirror image does, it reads the
/// holes that end a diagonal further out, or those of the `margin` before them all.
struct Placement {
  int first;
  std::int64_t length;
  std::int64_t pitch;
  std::int64_t margin;

  /// Sets the starts of `pattern`.
  Placement(Pattern& pattern, std::int64_t stored_rows, bool is_mirrored)
      : first(is_mirrored ? pattern.diagonals / 2 : 0),
        length(stored_rows),
        // An odd multiple keeps the diagonals in different cache sets.
        pitch((div_up(length, lanes) | 1) * lanes),
        margin(is_mirrored ? div_up(-std::int64_t{pattern.offsets[0]}, lanes) * lanes : 0) {
    const int last = pattern.diagonals - 1;
    for (int d = 0; d <= last; ++d)
      pattern.starts[d] =
          margin + (d < first ? d * pitch + pattern.offsets[d] : (last - d) * pitch);
  }

  [[nodiscard]] std::int64_t size(const Pattern& pattern) const {
    return margin + (pattern.diagonals - first) * pitch;
  }
};

/// `value`, but with another NaN if it would pass for a hole.
template <Value T>
WEFT_HOST_DEVICE T unlike_a_hole(T value) {
  if constexpr (ComplexValue<T>) {
    return {unlike_a_hole(value.real()), value.imag()};
  } else {
    return is_hole(value) ? bits_as<T>(~AtomicBits<T>{0} >> 1) : value;
  }
}

/// `rows` lists the rows to store, or is null for all.
template <class T, class Stored, class Space>
void fill_values(const char* op, Space space, const Pattern& pattern, const Placement& place,
                 const Source<T>& A, const std::int32_t* rows, Stored* stored) {
  Backend<Space>::for_each(
      op, space, place.pitch,
      WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t row = i >= place.length ? 0 : rows != nullptr ? rows[i] : i;
        const Mask mask = i < place.length ? A.masks[row] : 0;
        const T* next = A.values + A.offsets[row + 1];
        for (int d = pattern.diagonals; d-- > place.first;) {
          stored[pattern.starts[d] + i] =
              (mask >> d & 1) != 0 ? unlike_a_hole(static_cast<Stored>(*--next)) : hole<Stored>();
        }
        if (i < place.margin) stored[i] = hole<Stored>();
      },
      1024);
}

}  // namespace weft::detail::stencil
