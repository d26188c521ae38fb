// The matrices and solvers behind the C interface's handles, for one value type and space.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <weft/eigen/eigs.hpp>
#include <weft/krylov/null_space.hpp>
#include <weft/multigrid/rigid_body_modes.hpp>
#include <weft/solver/detail/engine.hpp>
#include <weft/sparse/detail/erased_csr.hpp>
#include <weft/tuned/tuned_matrix.hpp>

#include "handles.hpp"

namespace weft::capi {

template <class T>
inline constexpr weft_type type_of = detail::Real<T>  ? (sizeof(T) == 4 ? WEFT_FLOAT : WEFT_DOUBLE)
                                     : sizeof(T) == 8 ? WEFT_COMPLEX_FLOAT
                                                      : WEFT_COMPLEX_DOUBLE;

/// `count` vectors of `size`, one after another.
template <class T, class Space, class Void>
DenseMatrixView<T, Space> vectors_at(Space space, Void* data, std::int64_t size,
                                     std::int64_t count) {
  return {space, static_cast<T*>(data), {size, count}, Layout::column_major};
}

/// CSR that it may own some of, or else a tuned matrix. A distributed one has its rank's CSR.
template <class T, class Space>
class TypedMatrix final : public weft_matrix {
  using Csr = detail::AnyCsr<T, Space>;
  using Spread = detail::distributed::RankMatrix<T, Space>;
  using Modes = DenseMatrix<detail::Double<T>, Space>;

 public:
  /// `owner` keeps what `csr` views alive, unless the caller does.
  TypedMatrix(const Csr& csr, std::shared_ptr<void> owner)
      : space_(csr.space), csr_(detail::ErasedCsr<T, Space>{csr}), owner_(std::move(owner)) {
    describe(csr.rows, csr.cols);
  }
  explicit TypedMatrix(TunedMatrix<T, Space> A) : space_(A.space()), tuned_(std::move(A)) {
    describe(tuned_.rows(), tuned_.cols());
  }

  explicit TypedMatrix(std::shared_ptr<Spread> A) : TypedMatrix(A->block.csr, A) {
    spread_ = std::move(A);
    ranks = spread_->rows;
    cols = rows;
  }

  /// Throws ArgumentError unless A has this type and kind of space.
  static const TypedMatrix& of(const weft_matrix& A, const char* name, const char* first) {
    const auto* typed = dynamic_cast<const TypedMatrix*>(&A);
    if (typed == nullptr)
      detail::fail<ArgumentError>(name, " has another value type or space than ", first);
    return *typed;
  }

  /// Its values if the library owns them, and otherwise null.
  CsrMatrix<T, Space, std::int32_t, std::int64_t>* assembled = nullptr;

  void multiply(const void* alpha, std::int64_t count, const void* X, const void* beta,
                void* Y) const override {
    const T times = alpha != nullptr ? *static_cast<const T*>(alpha) : T{1};
    const T plus = beta != nullptr ? *static_cast<const T*>(beta) : T{};
    const auto in = vectors_at<const T>(space_, X, cols, count);
    const auto out = vectors_at<T>(space_, Y, rows, count);
    const auto by = [&](const auto& A) {
      count == 1 ? spmv(times, A, in.slice(all, 0), plus, out.slice(all, 0))
                 : spmm(times, A, in, plus, out);
    };
    if (spread_) {
      require_same(communicator_of(spread_->rows), "weft_multiply",
                   {{"count", static_cast<double>(count)}});
      for (std::int64_t k = 0; k < count; ++k)
        spmv(times, spread_->product(), in.slice(all, k), plus, out.slice(all, k));
      return;
    }
    csr_ ? csr_->csr.visit(by) : by(tuned_);
  }

  [[nodiscard]] std::unique_ptr<weft_matrix> tuned() const override {
    if (spread_) return spread_->product(), std::make_unique<TypedMatrix>(spread_);
    return lend([](const Csr& A) {
      return std::make_unique<TypedMatrix>(tune(detail::ErasedCsr<T, Space>{A}));
    });
  }

  [[nodiscard]] std::unique_ptr<weft_matrix> distributed(
      const detail::distributed::Communicator& comm) const override {
    const char* op = "weft_matrix_distribute";
    if (spread_) detail::fail<ArgumentError>(op, ": the rows are distributed already");
    require_same(comm, op, {{"the value type", static_cast<double>(type)}});
    const detail::distributed::Ranges range(comm, rows);
    if (cols != range.size())
      detail::fail<DimensionError>(op, ": the ranks have ", range.size(),
                                   " rows in all, but this rank's have ", cols, " columns");
    auto block =
        lend([&](const Csr& A) { return detail::distributed::Block<T, Space>::of(op, range, A); });
    return std::make_unique<TypedMatrix>(std::make_shared<Spread>(range, std::move(block)));
  }

  [[nodiscard]] std::unique_ptr<weft_solver> solver(SolverOptions options, const weft_hints& hints,
                                                    weft_purpose purpose) const override {
    if (hints.monitor != nullptr) {
      options.monitor_interval = hints.monitor_interval != 0 ? hints.monitor_interval : 1;
      options.monitor = [call = hints.monitor, context = hints.context](std::int64_t done,
                                                                        double residual) {
        return call(done, residual, context) != 0;
      };
    }
    return lend([&](const Csr& A) -> std::unique_ptr<weft_solver> {
      options.null_space = null_space_of(A, hints);
      auto engine =
          detail::EngineOps<T, Space>::make(given_as(A, purpose), modes_of(hints), options);
      return std::make_unique<TypedSolver>(std::move(engine), *this, purpose);
    });
  }

  EigenResult eigs(const weft_matrix* B, bool largest, const SolverOptions& wanted,
                   const weft_hints& hints, std::int64_t count, void* X) const override {
    EigenOptions<T, Space> options{largest, wanted.rtol, wanted.max_iterations};
    if (hints.monitor != nullptr) {
      options.monitor = [&](std::int64_t done, std::int64_t /*converged*/, double residual) {
        return done % detail::max<std::int64_t>(hints.monitor_interval, 1) != 0 ||
               hints.monitor(done, residual, hints.context) != 0;
      };
    }
    if (B != nullptr && B->ranks.has_value() != ranks.has_value())
      detail::fail<ArgumentError>("only one of A and B is distributed");
    if (spread_) {
      return detail::EigsOps<T, Space>::search(
          *spread_, B != nullptr ? of(*B, "B", "A").spread_.get() : nullptr,
          vectors_at<T>(space_, X, rows, count), modes_of(hints), options);
    }
    return lend([&](const Csr& a) {
      const auto search = [&](const Csr* b) {
        return detail::EigsOps<T, Space>::search(a, b, vectors_at<T>(space_, X, rows, count),
                                                 modes_of(hints), options);
      };
      if (B == nullptr) return search(nullptr);
      return of(*B, "B", "A").lend([&](const Csr& b) {
        b.space.fence();
        return search(&b);
      });
    });
  }

 private:
  class TypedSolver final : public weft_solver {
   public:
    TypedSolver(std::unique_ptr<detail::Engine<T, Space>> engine, const TypedMatrix& A,
                weft_purpose purpose)
        : engine_(std::move(engine)),
          space_(A.space_),
          rows_(A.rows),
          cols_(A.cols),
          purpose_(purpose) {
      ranks = A.ranks;
    }

    std::vector<SolveResult> solve(std::int64_t count, const void* B, void* X) override {
      const auto b = vectors_at<const T>(space_, B, rows_, count);
      const auto x = vectors_at<T>(space_, X, cols_, count);
      if (count != 1 || ranks) return engine_->solve(b, x);
      return {engine_->solve(b.slice(all, 0), x.slice(all, 0))};
    }

    void precondition(const void* r, void* z) override {
      const auto [in, out] = together([&] {
        if (has_failed_) detail::fail<ArgumentError>("the preconditioner's last update has failed");
        return std::pair(VectorView(space_, static_cast<const T*>(r), rows_),
                         VectorView(space_, static_cast<T*>(z), rows_));
      });
      engine_->preconditioner()(in, out);
    }

    void update_values(const weft_matrix& given) override {
      const TypedMatrix& A = of(given, "A", "the first matrix");
      A.lend([&](const Csr& csr) {
        const bool was_identity = engine_->preconditioner().is_identity() && !has_failed_;
        try {
          engine_->update_values(A.given_as(csr, purpose_));
        } catch (...) {
          has_failed_ = !was_identity && engine_->preconditioner().is_identity();
          throw;
        }
        return has_failed_ = false;
      });
    }

   private:
    std::unique_ptr<detail::Engine<T, Space>> engine_;
    Space space_;
    std::int64_t rows_;
    std::int64_t cols_;
    weft_purpose purpose_;
    bool has_failed_ = false;  // an update has left no preconditioner
  };

  [[nodiscard]] detail::GivenMatrix<T, Space> given_as(const Csr& A, weft_purpose purpose) const {
    return {A, purpose != weft_purpose::many_solves && csr_, spread_.get(),
            purpose != weft_purpose::preconditioner};
  }

  void describe(std::int64_t row_count, std::int64_t col_count) {
    rows = row_count;
    cols = col_count;
    type = type_of<T>;
  }

  template <class Use>
  auto lend(const Use& use) const {  // NOLINT(modernize-use-nodiscard)
    return csr_ ? use(csr_->csr) : detail::on_csr(tuned_, use);
  }

  [[nodiscard]] Modes modes_of(const weft_hints& hints) const {
    using Wide = detail::Double<T>;
    if (hints.coordinates != nullptr && hints.near_null_count != 0)
      detail::fail<ArgumentError>("give coordinates or a near null space, but not both");
    // A rank with no rows may have no array.
    const bool has_coordinates =
        joined(ranks ? &*ranks : nullptr, hints.coordinates != nullptr ? 1 : 0, Max<int>{}) == 1;
    if (hints.near_null_count != 0) {
      return detail::as_columns<Wide>(
          space_, vectors_at<const T>(space_, hints.near_null_space, rows, hints.near_null_count));
    }
    if (!has_coordinates && hints.axes != 0 && global_size(ranks ? &*ranks : nullptr, rows) > 0)
      detail::fail<ArgumentError>("the hints have ", hints.axes, " axes, but no coordinates");
    if (!has_coordinates) return {space_, {0, 0}};
    if ((hints.axes != 2 && hints.axes != 3) || rows % hints.axes != 0) {
      detail::fail<DimensionError>("the coordinates have ", hints.axes,
                                   " axes, but must have 2 or 3, which divide A's ", rows, " rows");
    }
    const DenseMatrixView<const double, Space> nodes(space_, hints.coordinates,
                                                     {rows / hints.axes, hints.axes});
    return detail::as_columns<Wide>(space_, rigid_body_modes(nodes));
  }

  [[nodiscard]] NullSpace null_space_of(const Csr& A, const weft_hints& hints) const {
    if (spread_ && (hints.constant_null_space != 0 || hints.null_count != 0))
      detail::fail<ArgumentError>("a distributed solve takes no null space");
    if (hints.constant_null_space != 0) return constant_null_space(detail::ErasedCsr<T, Space>{A});
    if (hints.null_count == 0) return {};
    return null_space(vectors_at<const T>(space_, hints.null_space, cols, hints.null_count));
  }

  Space space_;
  std::optional<detail::ErasedCsr<T, Space>> csr_;
  std::shared_ptr<void> owner_;
  TunedMatrix<T, Space> tuned_;
  std::shared_ptr<Spread> spread_;
};

}  // namespace weft::capi
