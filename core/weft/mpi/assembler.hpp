#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <weft/mpi/detail/inbox.hpp>
#include <weft/mpi/matrix.hpp>
#include <weft/mpi/vector.hpp>
#include <weft/sparse/assembler.hpp>

namespace weft {

/// An `Assembler` to which each rank gives triplets or elements in any rows, with global indices of
/// 32 or 64 bits. A negative index is skipped. The results have the bits of an `Assembler` that
/// gets the ranks' lists one after another. It is move-only, and serves one call at a time.
///
/// Every call is collective, and waits. An error on one rank is thrown on all. The indices and the
/// values may be on any space.
template <Value T, ExecutionSpace Space>
class DistributedAssembler {
  using Matrix = DistributedMatrix<T, Space>;

 public:
  using value_type = T;
  using space_type = Space;

  /// From triplets. Throws StructureError for an index outside the partitions.
  template <VectorLike Rows, VectorLike Columns>
  DistributedAssembler(Space space, const Partition& of_rows, const Partition& of_columns,
                       const Rows& row_indices, const Columns& column_indices)
      : rows_(of_rows), columns_(of_columns) {
    collectively(rows_, [&] {
      detail::check_same_size(op, "row_indices", row_indices.size(), "column_indices",
                              column_indices.size());
      shape_ = {row_indices.size(), 1, 1};
      plan_matrices(space, {on_host(row_indices), on_host(column_indices)});
    });
  }
  template <VectorLike Rows, VectorLike Columns>
  DistributedAssembler(Space space, const Partition& unknowns, const Rows& row_indices,
                       const Columns& column_indices)
      : DistributedAssembler(space, unknowns, unknowns, row_indices, column_indices) {}

  /// From a table with a row of unknowns for each of this rank's elements.
  template <DenseMatrixLike Table>
  DistributedAssembler(Space space, const Partition& unknowns, const Table& table)
      : rows_(unknowns), columns_(unknowns) {
    collectively(rows_, [&] {
      const std::int64_t size = table.view().cols();
      shape_ = {table.view().rows(), size, size};
      const auto by_rows = copy_to(Serial{}, table, Layout::row_major);
      detail::mpi::Places of_matrices, of_vectors{on_host(by_rows.flat()), {}};
      for (std::int64_t k = 0; k < by_rows.size(); ++k) {
        for (std::int64_t j = 0; j < size; ++j) {
          of_matrices.rows.push_back(by_rows.data()[k]);
          of_matrices.columns.push_back(by_rows(k / size, j));
        }
      }
      plan_matrices(space, std::move(of_matrices));

      of_vectors.columns.resize(of_vectors.rows.size());
      Inbox inbox(op, space, rows_, rows_.size() + 1, of_vectors);
      const auto rows = copy_to(space, view_of(of_vectors.rows));
      vectors_ =
          std::make_unique<Plan>(std::move(inbox), Local(rows_.local_size(), as_column(rows)));
    });
  }

  [[nodiscard]] const Partition& partition() const noexcept { return rows_; }
  [[nodiscard]] const Partition& column_partition() const noexcept { return columns_; }

  /// A new matrix, from a value for each of this rank's triplets, or from an array whose (e, i, j)
  /// is entry (i, j) of its element e's matrix.
  template <detail::AssemblyValues Values>
  [[nodiscard]] Matrix assemble(const Values& values, const TuneOptions& options = {}) {
    return collectively(rows_, [&] {
      sum(values);
      return Matrix(sums_.space(), rows_, columns_, sums_, options);
    });
  }

  /// Overwrites the values of an A that `assemble(values)` has returned, with no new plan. Only the
  /// values for other ranks' rows leave the space. Another pattern is a StructureError.
  template <detail::AssemblyValues Values>
  void assemble(const Values& values, Matrix& A) {
    collectively(rows_, [&] {
      detail::mpi::check_same_partition(op, "rows of the plan", rows_, "rows of A", A.partition());
      sum(values);
      A.update_values(sums_);
    });
  }

  /// A new right-hand side, from an array whose row e is the vector of this rank's element e.
  template <DenseMatrixLike Vectors>
  [[nodiscard]] DistributedVector<T, Space> assemble_vector(const Vectors& vectors) {
    DistributedVector<T, Space> b(sums_.space(), rows_);
    assemble_vector(vectors, b);
    return b;
  }

  /// Overwrites `b`, a distributed vector or this rank's part of one.
  template <DenseMatrixLike Vectors, detail::mpi::VectorPart B>
  void assemble_vector(const Vectors& vectors, B&& b) {
    collectively(rows_, [&] {
      check_values(vectors);
      const auto own_b = detail::mpi::local_of(op, "rows of the plan", rows_, "elements of b", b);
      detail::check_same_size(op, "b", own_b.size(), "this rank's range", rows_.local_size());
      detail::check_same_device(op, "the assembler", sums_.space(), "b", own_b.space());
      vectors_->local.assemble_vector(as_column(vectors_->inbox.collect(own_b.space(), vectors)),
                                      own_b);
      own_b.space().fence();
    });
  }

 private:
  using Inbox = detail::mpi::Inbox<T, Space>;
  using Local = Assembler<Space, std::int64_t>;
  static constexpr const char* op = "DistributedAssembler";

  struct Plan {
    Plan(Inbox its_inbox, Local its_local)
        : inbox(std::move(its_inbox)), local(std::move(its_local)) {}

    Inbox inbox;
    Local local;
  };

  template <class X>
  static std::vector<std::int64_t> on_host(const X& indices) {
    static_assert(detail::IndexType<detail::ValueOf<X>>, "weft: indices are int32_t or int64_t");
    const auto host = copy_to(Serial{}, indices);
    return {host.begin(), host.end()};
  }

  template <class X>
  static auto as_column(const X& x) {
    return DenseMatrixView<const detail::ValueOf<X>, Space>(x.space(), x.data(), {x.size(), 1});
  }

  void plan_matrices(Space space, detail::mpi::Places places) {
    Inbox inbox(op, space, rows_, columns_.size(), places);
    Local local(rows_.local_size(), columns_.size(), copy_to(space, view_of(places.rows)),
                copy_to(space, view_of(places.columns)));
    sums_ = local.assemble(Vector<T, Space>(space, std::ssize(places.rows)));
    matrices_ = std::make_unique<Plan>(std::move(inbox), std::move(local));
  }

  template <class Values>
  void check_values(const Values& values) const {
    detail::assert_same_type<T, detail::ValueOf<Values>>();
    if (!matrices_) detail::fail<ArgumentError>(op, ": it was moved from");
    if (VectorLike<Values> == (vectors_ != nullptr)) {
      detail::fail<ArgumentError>(
          op, vectors_ ? ": it was made from elements, so the values must be an array"
                       : ": it was made from triplets, so it takes only a vector of values");
    }
    if constexpr (VectorLike<Values>) {
      detail::check_same_size(op, "values", values.size(), "each array of indices", shape_[0]);
    } else {
      for (int axis = 0; axis < detail::ViewOf<Values>::rank; ++axis) {
        if (values.extent(axis) == shape_[axis]) continue;
        detail::fail<DimensionError>(op, ": axis ", axis, " of the values has extent ",
                                     values.extent(axis), ", but the table has ", shape_[0],
                                     " elements of ", shape_[1], " unknowns");
      }
    }
  }

  template <class Values>
  void sum(const Values& values) {
    check_values(values);
    matrices_->local.assemble(matrices_->inbox.collect(sums_.space(), values), sums_);
  }

  Partition rows_;
  Partition columns_;
  Indices<3> shape_{};  // of this rank's values
  std::unique_ptr<Plan> matrices_;
  std::unique_ptr<Plan> vectors_;  // null for triplets
  CsrMatrix<T, Space, std::int64_t> sums_;
};

}  // namespace weft
