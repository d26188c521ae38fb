// What lets one set-up serve a whole matrix and a rank's rows alike. A rank's arrays hold its own
// elements between those of its ghosts, in the order of the global indices. Its matrices have empty
// rows for the ghosts. So a kernel runs as it does in one process, and then `refresh` overwrites
// what it wrote for the ghosts. In one process there are no ghosts, and nothing is copied.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/distributed/detail/numbering.hpp>
#include <weft/distributed/detail/routes.hpp>
#include <weft/sparse/detail/owned_csr.hpp>

namespace weft::detail::distributed {

/// Turns a local number into a global index.
struct GlobalIndex {
  std::int64_t below;  // the ghosts before the own indices
  std::int64_t own;
  std::int64_t shift;
  const std::int64_t* ghosts;

  WEFT_HOST_DEVICE std::int64_t operator()(std::int64_t i) const {
    if (static_cast<std::uint64_t>(i - below) < static_cast<std::uint64_t>(own)) return i + shift;
    return ghosts[i < below ? i : i - own];
  }
};

/// Elements that are borrowed, or held.
template <class E, class Space>
struct Elements {
  Vector<E, Space> storage;
  const E* data;
};

/// Brings the ghosts' elements of an array from their owners. Each call is collective, and waits.
template <class Space>
struct GhostPlan {
  Neighbours neighbours;
  Vector<std::int64_t, Space> sent;  // counted from the first own element
  Slice own;

  [[nodiscard]] std::int64_t size() const { return own.count + neighbours.received(); }

  void refresh(void* array, std::int64_t element_bytes) const;
  /// Raises each own element to the largest of its ghosts on other ranks.
  void raise_owners(std::int32_t* array) const;

  /// A new array around these own elements, of `width` numbers each.
  template <class E>
  [[nodiscard]] Vector<E, Space> extend(const E* part, std::int64_t width) const {
    Vector<E, Space> whole(sent.space(), size() * width, uninitialized);
    copy(VectorView<const E, Space>(Unchecked{}, sent.space(), part, own.count * width, 1),
         whole.view().slice(own.first * width, own.count * width));
    refresh(whole.data(), width * std::int64_t{sizeof(E)});
    return whole;
  }
};

/// A rank's own indices and its ghosts. Copies are cheap.
template <class Space>
struct Overlap {
  struct Shared {
    Numbering numbering;
    GhostPlan<Space> plan;
    Vector<std::int64_t, Space> ghosts;
  };

  /// For one process.
  explicit Overlap(std::int64_t n) : own_{0, n} {}
  /// Collective.
  Overlap(Space space, Numbering numbering);

  /// Each is null for one process.
  [[nodiscard]] const Numbering* numbering() const {
    return shared_ ? &shared_->numbering : nullptr;
  }
  [[nodiscard]] const Ranges* ranks() const {
    return shared_ ? &shared_->numbering.range() : nullptr;
  }
  [[nodiscard]] const GhostPlan<Space>* plan() const { return shared_ ? &shared_->plan : nullptr; }

  [[nodiscard]] Slice own() const { return own_; }
  [[nodiscard]] std::int64_t size() const { return shared_ ? shared_->plan.size() : own_.count; }
  [[nodiscard]] std::int64_t global_size() const { return shared_ ? ranks()->size() : own_.count; }
  [[nodiscard]] GlobalIndex global() const {
    if (!shared_) return {0, own_.count, 0, nullptr};
    return {own_.first, own_.count, ranks()->first() - own_.first, shared_->ghosts.data()};
  }

  // The rest are collective. An element is `width` numbers.

  template <class E>
  void refresh(Vector<E, Space>& array, std::int64_t width = 1) const {
    if (shared_) shared_->plan.refresh(array.data(), width * std::int64_t{sizeof(E)});
  }
  void raise_owners(Vector<std::int32_t, Space>& array) const {
    if (shared_) shared_->plan.raise_owners(array.data());
  }
  /// The own elements, with the ghosts' around them.
  template <class E>
  [[nodiscard]] Vector<E, Space> extended(Vector<E, Space> part, std::int64_t width = 1) const {
    return shared_ ? shared_->plan.extend(part.data(), width) : std::move(part);
  }
  /// The same for an array of another overlap of the same ranges.
  template <class E>
  [[nodiscard]] Elements<E, Space> from(const Overlap& other, const Vector<E, Space>& array,
                                        std::int64_t width = 1) const {
    if (!shared_) return {Vector<E, Space>(array.space()), array.data()};
    auto whole = shared_->plan.extend(array.data() + other.own_.first * width, width);
    const E* data = whole.data();
    return {std::move(whole), data};
  }
  /// The overlap of the nodes, each of which has `block` of these indices.
  [[nodiscard]] Overlap nodes(std::int64_t block) const {
    if (block == 1) return *this;
    return shared_ ? Overlap(shared_->ghosts.space(), shared_->numbering.nodes(block))
                   : Overlap(own_.count / block);
  }

 private:
  Slice own_;
  std::shared_ptr<const Shared> shared_;
};

/// The rows `own` of A, which hold all its entries.
template <class Space>
AnyPattern<Space> own_rows(AnyPattern<Space> A, Slice own) {
  A.rows = own.count;
  A.offsets.data = static_cast<const char*>(A.offsets.data) + own.first * A.offsets.stride_bytes;
  A.offsets.size = own.count + 1;
  return A;
}
template <class T, class Space>
AnyCsr<T, Space> own_rows(const AnyCsr<T, Space>& A, Slice own) {
  return {own_rows(static_cast<const AnyPattern<Space>&>(A), own), A.values};
}

/// A matrix that is borrowed, or whose entries are held.
template <class T, class Space>
struct FetchedRows {
  Vector<std::int32_t, Space> columns;
  Vector<T, Space> values;
  AnyCsr<T, Space> csr;
};

/// Fetches the ghosts' rows of a matrix, for any values on its pattern. It keeps only their
/// columns.
template <class Space>
struct GhostRows {
  /// For one process.
  GhostRows() = default;
  /// Collective. `A` has this rank's rows, and `columns` is null for one process.
  GhostRows(const AnyPattern<Space>& A, const Numbering* columns, const Overlap<Space>& rows);

  /// That of the result, which has more ghosts than A's. It is null for one process.
  [[nodiscard]] const Numbering* columns() const { return state_ ? &state_->columns : nullptr; }

  /// Collective. A matrix with a row for each of the overlap.
  template <class T>
  [[nodiscard]] FetchedRows<T, Space> operator()(const AnyCsr<T, Space>& A) const {
    return (*this)(A, Vector<T, Space>(A.space));
  }
  /// The same, where `owned` holds A's values, which are freed as soon as they have been copied.
  template <class T>
  [[nodiscard]] FetchedRows<T, Space> operator()(const AnyCsr<T, Space>& A,
                                                 Vector<T, Space> owned) const {
    if (!state_) return {Vector<std::int32_t, Space>(A.space), std::move(owned), A};
    owned = state_->entries.extend(A.values, 1);
    auto numbers = columns_around(A);
    const AnyPattern<Space> pattern{A.space, state_->offsets.size() - 1, state_->columns.size(),
                                    state_->offsets.view(), footprint(numbers.view())};
    const AnyCsr<T, Space> csr(pattern, owned.data());
    return {std::move(numbers), std::move(owned), csr};
  }

  [[nodiscard]] std::int64_t bytes() const {
    return state_ ? 4 * (state_->offsets.size() + state_->of_ghosts.size() + state_->widened.size())
                  : 0;
  }

 private:
  [[nodiscard]] Vector<std::int32_t, Space> columns_around(const AnyPattern<Space>& A) const;

  struct State {
    IndexArray<Space> offsets;
    Vector<std::int32_t, Space> of_ghosts;  // the columns of their entries
    Vector<std::int32_t, Space> widened;    // the number in `columns` of each column of A
    Numbering columns;
    GhostPlan<Space> entries;
  };

  std::shared_ptr<const State> state_;
};

/// Indices, under a numbering that has them all.
template <class Space>
struct Localised {
  Numbering numbering;
  Vector<std::int32_t, Space> numbers;
};

template <class Space>
struct OverlapOps {
  /// Numbers global indices. A negative one stays as it is. It doesn't communicate.
  static Localised<Space> localise(const Ranges& range, Space space, AnyIndices indices);
  /// `columns`, without the ghosts in which A has no entry. It doesn't communicate.
  static Numbering trim(const AnyPattern<Space>& A, const Numbering& columns);
  /// A copy of A whose columns have the numbering `to`, which has all that A uses.
  static OwnedPattern<Space> renumber(const AnyPattern<Space>& A, const Numbering& from,
                                      const Numbering& to);
  /// The offsets of A, with empty rows for the ghosts around its own.
  static IndexArray<Space> pad_rows(const AnyPattern<Space>& A, const Numbering& rows);
  /// Some consecutive rows, with the origins of their entries.
  static DerivedPattern<Space> slice_rows(const AnyPattern<Space>& A, AnyIndices origins,
                                          Slice rows);
  /// Collective. The rows that have entries in this rank's columns. `A` has this rank's rows.
  static Overlap<Space> rows_reaching(const AnyPattern<Space>& A, const Ranges& rows,
                                      const Numbering& columns);
};

/// A rank's rows of a square matrix, with empty ones for the ghosts. `columns` is null for one
/// process.
template <class T, class Space>
struct Padded {
  Padded(const AnyCsr<T, Space>& A, const Numbering* columns) : offsets(A.space), csr(A) {
    if (columns == nullptr) return;
    offsets = OverlapOps<Space>::pad_rows(A, *columns);
    csr.rows = A.cols;
    csr.offsets = offsets.view();
  }

  IndexArray<Space> offsets;
  AnyCsr<T, Space> csr;
};

}  // namespace weft::detail::distributed
