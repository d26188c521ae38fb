#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <weft/mpi/detail/block.hpp>
#include <weft/mpi/detail/local_rows.hpp>
#include <weft/mpi/halo.hpp>
#include <weft/mpi/partition.hpp>
#include <weft/mpi/vector.hpp>
#include <weft/sparse/spmv.hpp>
#include <weft/tuned/tuning.hpp>

namespace weft {

/// Owns this rank's rows of a sparse matrix, as CSR and tuned, and the plan of their halo exchange.
/// It is move-only, and serves one product at a time.
///
/// The constructors are collective, and wait. `rows` is a matrix in any format and on any space,
/// with this rank's rows and all the columns; it may change or go afterwards. A fault in it on one
/// rank is an error on all, as in `collectively`.
template <Value T, ExecutionSpace Space>
class DistributedMatrix {
 public:
  using value_type = T;
  using space_type = Space;
  using partition_type = Partition;

  /// A square matrix. A rank's rows follow those of the ranks before it.
  template <MatrixLike Rows>
  DistributedMatrix(Space space, MPI_Comm comm, const Rows& rows, const TuneOptions& options = {})
      : DistributedMatrix(space, Partition(comm, rows.rows()), rows, options) {}
  template <MatrixLike Rows>
  DistributedMatrix(Space space, const Partition& partition, const Rows& rows,
                    const TuneOptions& options = {})
      : DistributedMatrix(space, partition, partition, rows, options) {}

  /// Any shape. In y = A x, the first partition is y's, and the second x's.
  template <MatrixLike Rows>
  DistributedMatrix(Space space, const Partition& of_rows, const Partition& of_columns,
                    const Rows& rows, const TuneOptions& options = {})
      : rows_(of_rows), columns_(of_columns) {
    detail::assert_same_type<T, detail::ValueOf<Rows>>();
    detail::mpi::Split split;
    collectively(rows_, [&] {
      check_shape(rows);
      detail::with_csr(rows, [&](auto csr) {
        using Csr = decltype(csr);
        detail::CsrPatternOps<typename Csr::space_type, typename Csr::index_type,
                              typename Csr::offset_type>::validate(op, csr.cols(), csr.offsets(),
                                                                   csr.columns());
        const auto offsets = csr.offsets().empty()
                                 ? Vector<typename Csr::offset_type, Serial>({}, csr.rows() + 1)
                                 : copy_to(Serial{}, csr.offsets());
        split = detail::mpi::split_rows(op, columns_, offsets, copy_to(Serial{}, csr.columns()));
        fingerprint_ = fingerprint_of(csr);
        own_ = std::make_unique<Own>(space, columns_.local_size(), split, csr.values(), options);
      });
    });
    halo_.emplace(space, columns_, view_of(split.needed));
    needed_ = std::move(split.needed);
    entries_ = detail::mpi::over_ranks(rows_, [&] { return own_->entries(); }, Sum<std::int64_t>{});
  }

  [[nodiscard]] Space space() const { return own().space(); }
  /// Over all the ranks.
  [[nodiscard]] std::int64_t rows() const noexcept { return rows_.size(); }
  [[nodiscard]] std::int64_t cols() const noexcept { return columns_.size(); }
  [[nodiscard]] std::int64_t entries() const noexcept { return entries_; }
  /// That of the rows, which for a square matrix serves all its vectors.
  [[nodiscard]] const Partition& partition() const noexcept { return rows_; }
  [[nodiscard]] const Partition& column_partition() const noexcept { return columns_; }

  /// A copy of the entries whose row and column are both this rank's, with local indices and sorted
  /// rows. It doesn't communicate.
  [[nodiscard]] CsrMatrix<T, Space> local_block() const { return own().block(); }

  /// A copy of this rank's rows as they were given, with global columns. It doesn't communicate.
  [[nodiscard]] CsrMatrix<T, Space, std::int64_t> local_rows() const {
    return block_of(*this).with_global_columns();
  }

  /// Collective. Takes the values of `rows`, which has the pattern that this rank first gave.
  /// Waits. If that differs on any rank, all throw StructureError and change nothing.
  template <MatrixLike Rows>
  void update_values(const Rows& rows) {
    detail::assert_same_type<T, detail::ValueOf<Rows>>();
    const auto for_csr = [&](const auto& use) {
      collectively(rows_, [&] { detail::with_csr(rows, use); });
    };
    for_csr([&](auto csr) {
      if (csr.entries() != own().entries() || fingerprint_of(csr) != fingerprint_)
        detail::fail<StructureError>(
            "update_values: this rank's rows have another pattern than at first");
    });
    for_csr([&](auto csr) { own().update_values(csr.values()); });
  }

 private:
  using Own = detail::mpi::LocalRows<T, Space>;
  static constexpr const char* op = "DistributedMatrix";

  [[nodiscard]] Own& own() const {
    if (!own_) detail::fail<ArgumentError>(op, ": it was moved from");
    return *own_;
  }

  template <class Csr>
  static std::uint64_t fingerprint_of(const Csr& csr) {
    return csr.entries() > 0 ? detail::PatternOps<detail::SpaceOf<Csr>>::fingerprint(
                                   op, detail::AnyCsrOf<Csr>(csr))
                             : 0;
  }

  template <class Rows>
  void check_shape(const Rows& own) const {
    if (!shares_ranks(rows_, columns_))
      detail::fail<ArgumentError>(op, ": the two partitions are over different ranks");
    if (own.rows() != rows_.local_size() || own.cols() != cols()) {
      detail::fail<DimensionError>(op, ": this rank's rows are ", own.rows(), " x ", own.cols(),
                                   ", but must be ", rows_.local_size(), " x ", cols(),
                                   ", with global column indices");
    }
  }

  friend detail::mpi::LocalProduct<T, Space> local_product(const DistributedMatrix& A) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the constructors fill it
    return {A.own(), plan_of(*A.halo_), A.rows_.local_size(), A.columns_.local_size()};
  }

  friend detail::mpi::Block<T, Space> block_of(const DistributedMatrix& A) {
    detail::mpi::Numbering columns(A.columns_, A.needed_);
    auto csr = A.own().renumbered(columns, A.needed_);
    return {std::move(columns), std::move(csr)};
  }
  friend void overwrite_values(DistributedMatrix& A, VectorView<const T, Space> values) {
    A.own().update_values(values);
  }

  Partition rows_;
  Partition columns_;
  std::vector<std::int64_t> needed_;  // the global columns of the halo
  std::unique_ptr<Own> own_;
  mutable std::optional<HaloExchange<T, Space>> halo_;
  std::int64_t entries_ = 0;
  std::uint64_t fingerprint_ = 0;
};

template <ExecutionSpace Space, class Ranks, MatrixLike Rows>
DistributedMatrix(Space, const Ranks&, const Rows&, const TuneOptions& = {})
    -> DistributedMatrix<typename Rows::value_type, Space>;
template <ExecutionSpace Space, MatrixLike Rows>
DistributedMatrix(Space, const Partition&, const Partition&, const Rows&, const TuneOptions& = {})
    -> DistributedMatrix<typename Rows::value_type, Space>;

/// Collective. y = alpha * A * x + beta * y, with the bits of the undistributed product. x and y
/// are `DistributedVector`s, or this rank's parts as any vectors. The halo travels while the
/// interior rows are multiplied, and the call waits for it. The ranks first agree that none has an
/// error, which is otherwise thrown on all before y changes.
template <class Alpha, class T, class Space, detail::mpi::VectorPart X, class Beta,
          detail::mpi::VectorPart Y>
void spmv(const Alpha& alpha, const DistributedMatrix<T, Space>& A, const X& x, const Beta& beta,
          Y&& y) {
  detail::assert_same_type<T, detail::ValueOf<Y>>();
  const char* op = "spmv";
  const auto product = collectively(A.partition(), [&] {
    using detail::mpi::local_of;
    const auto own_A = local_product(A);
    const auto own_x = local_of(op, "columns of A", A.column_partition(), "elements of x", x);
    const auto own_y = local_of(op, "rows of A", A.partition(), "elements of y", y);
    const auto checked = detail::checked_spmv(alpha, own_A, own_x, beta, own_y);
    own_A.halo.pack(checked.x.on(checked.y.space()));
    return checked;
  });
  const auto own_A = local_product(A);
  own_A.own.multiply(own_A.halo, product, {{}, product.x, nullptr});
}
template <class T, class Space, detail::mpi::VectorPart X, detail::mpi::VectorPart Y>
void spmv(const DistributedMatrix<T, Space>& A, const X& x, Y&& y) {
  spmv(1, A, x, 0, y);
}

}  // namespace weft
