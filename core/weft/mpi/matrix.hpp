#pragma once

#include <mpi.h>

#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>

#include <weft/distributed/detail/rank_matrix.hpp>
#include <weft/mpi/partition.hpp>
#include <weft/mpi/vector.hpp>
#include <weft/sparse/detail/patterns.hpp>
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
    own_ = collectively(rows_, [&] {
      check_shape(rows);
      auto block = detail::on_csr(rows, [&](const detail::AnyCsrOf<Rows>& csr) {
        fingerprint_ = fingerprint_of(csr);
        return csr.visit([&]<class View>(View view) {
          detail::CsrPatternOps<typename View::space_type, typename View::index_type,
                                typename View::offset_type>::validate(op, view.cols(),
                                                                      view.offsets(),
                                                                      view.columns());
          if constexpr (std::same_as<typename View::space_type, Space>) {
            if (detail::on_one_device(view.space(), space))
              return view.space().fence(), Block::of(op, columns_, view.on(space));
          }
          return Block::of(op, columns_, copy_to(space, view));
        });
      });
      return std::make_unique<Own>(rows_, std::move(block), options);
    });
    own_->product();
  }

  /// Collective, within a scope that shares errors.
  DistributedMatrix(detail::Unchecked /*tag*/, const Partition& of_rows,
                    detail::distributed::Block<T, Space> block)
      : rows_(of_rows),
        columns_(block.columns.range()),
        fingerprint_(fingerprint_of(detail::AnyCsr<T, Space>(block.with_global_columns()))),
        own_(std::make_unique<Own>(rows_, std::move(block))) {
    own_->product();
  }

  [[nodiscard]] Space space() const { return own().space(); }
  /// Over all the ranks.
  [[nodiscard]] std::int64_t rows() const noexcept { return rows_.size(); }
  [[nodiscard]] std::int64_t cols() const noexcept { return columns_.size(); }
  [[nodiscard]] std::int64_t entries() const noexcept { return own_ ? own_->entries : 0; }
  /// That of the rows, which for a square matrix serves all its vectors.
  [[nodiscard]] const Partition& partition() const noexcept { return rows_; }
  [[nodiscard]] const Partition& column_partition() const noexcept { return columns_; }

  /// A copy of the entries whose row and column are both this rank's, with local indices and sorted
  /// rows. It doesn't communicate.
  [[nodiscard]] CsrMatrix<T, Space> local_block() const { return own().block.diagonal_block(); }

  /// A copy of this rank's rows as they were given, with global columns. It doesn't communicate.
  [[nodiscard]] CsrMatrix<T, Space, std::int64_t> local_rows() const {
    return own().block.with_global_columns();
  }

  /// Collective. Takes the values of `rows`, which has the pattern that this rank first gave.
  /// Waits. If that differs on any rank, all throw StructureError and change nothing.
  template <MatrixLike Rows>
  void update_values(const Rows& rows) {
    detail::assert_same_type<T, detail::ValueOf<Rows>>();
    const auto for_csr = [&](const auto& use) {
      collectively(rows_, [&] { return detail::on_csr(rows, use); });
    };
    for_csr([&](const detail::AnyCsrOf<Rows>& csr) {
      if (csr.entries() == own().block.csr.entries() && fingerprint_of(csr) == fingerprint_)
        return true;
      detail::fail<StructureError>(
          "update_values: this rank's rows have another pattern than at first");
    });
    for_csr([&](const detail::AnyCsrOf<Rows>& csr) {
      own().write_values(csr.all_values());
      return true;
    });
  }

 private:
  using Block = detail::distributed::Block<T, Space>;
  using Own = detail::distributed::RankMatrix<T, Space>;
  static constexpr const char* op = "DistributedMatrix";

  [[nodiscard]] Own& own() const {
    if (!own_) detail::fail<ArgumentError>(op, ": it was moved from");
    return *own_;
  }

  template <class Source>
  static std::uint64_t fingerprint_of(const detail::AnyCsr<T, Source>& csr) {
    return csr.entries() > 0 ? detail::PatternOps<Source>::fingerprint(op, csr) : 0;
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

  friend const Own& rank_matrix(const DistributedMatrix& A) { return A.own(); }
  friend void overwrite_values(DistributedMatrix& A, VectorView<const T, Space> values) {
    A.own().write_values(values);
  }

  Partition rows_;
  Partition columns_;
  std::uint64_t fingerprint_ = 0;
  std::unique_ptr<Own> own_;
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
    const auto& own_A = rank_matrix(A).product();
    const auto own_x = local_of(op, "columns of A", A.column_partition(), "elements of x", x);
    const auto own_y = local_of(op, "rows of A", A.partition(), "elements of y", y);
    const auto checked = detail::checked_spmv(alpha, own_A, own_x, beta, own_y);
    own_A.halo().pack(checked.x.on(checked.y.space()));
    return checked;
  });
  rank_matrix(A).product().halo().post_at_once();
  rank_matrix(A).product().multiply(product);
}
template <class T, class Space, detail::mpi::VectorPart X, detail::mpi::VectorPart Y>
void spmv(const DistributedMatrix<T, Space>& A, const X& x, Y&& y) {
  spmv(1, A, x, 0, y);
}

}  // namespace weft
