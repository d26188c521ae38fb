// The block preconditioners of Murphy, Golub and Wathen (2000), for A = [F G; H C].
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <weft/dense/reductions.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/multigrid/field_split.hpp>
#include <weft/multigrid/multigrid.hpp>
#include <weft/precond/jacobi.hpp>
#include <weft/precond/linear_operator.hpp>
#include <weft/sparse/add.hpp>
#include <weft/sparse/detail/erased_csr.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/sparse/spgemm.hpp>

namespace weft::detail {

inline constexpr const char* field_split = "FieldSplit";

/// The `i` below `n` that pass `test`, in rising order. Waits.
template <class Space, class Test>
Vector<std::int64_t, Space> indices_where(Space space, std::int64_t n, Test test) {
  const Offsets<Space> ranks = offsets_from(field_split, space, n, test);
  Vector<std::int64_t, Space> found(space, ranks.total, uninitialized);
  const std::int64_t* rank = ranks.starts.data();
  std::int64_t* out = found.data();
  Backend<Space>::for_each(
      field_split, space, n, WEFT_LAMBDA(std::int64_t i) {
        if (rank[i + 1] > rank[i]) out[rank[i]] = i;
      });
  return found;
}

template <class T, class Space>
Vector<std::int64_t, Space> rows_without_sign(VectorView<const T, Space> d, RealOf<T> sign) {
  return indices_where(
      d.space(), d.size(),
      WEFT_LAMBDA(std::int64_t i) { return !(mul(sign, real_part(d[i])) > 0); });
}

/// The rows whose diagonal entry `d` is zero, or has the less common sign.
template <class T, class Space>
Vector<std::int64_t, Space> constraint_rows(VectorView<const T, Space> d) {
  auto not_positive = rows_without_sign(d, 1), not_negative = rows_without_sign(d, -1);
  return std::move(not_positive.size() <= not_negative.size() ? not_positive : not_negative);
}

template <class Space>
Vector<std::int64_t, Space> listed(Space space, Selection rows) {
  Vector<std::int64_t, Space> list(space, rows.slice.count, uninitialized);
  assign(field_split, list.view(), WEFT_LAMBDA(std::int64_t i) { return rows[i]; });
  return list;
}

/// The numbers below `n` that `list` lacks. Throws ArgumentError for a bad or repeated index.
template <class Space>
Vector<std::int64_t, Space> complement(const Vector<std::int64_t, Space>& list, std::int64_t n) {
  const auto places = PatternOps<Space>::invert(field_split, "second field", list.space(),
                                                footprint(list.view()), n);
  const std::int64_t* place = places.data();
  return indices_where(list.space(), n, WEFT_LAMBDA(std::int64_t i) { return place[i] < 0; });
}

/// Whether most rows of F nearly sum to zero, given its diagonal `d`.
template <class T, class Space>
bool is_like_laplacian(const CsrMatrix<T, Space>& F, VectorView<const T, Space> d) {
  Vector<T, Space> ones(F.space(), F.rows(), uninitialized), storage(F.space(), F.rows());
  fill(ones, T{1});
  spmv(F, ones, storage);
  const T* sums = storage.data();
  const auto share = static_cast<RealOf<T>>(0.002);
  const auto balanced = offsets_from(
      field_split, F.space(), F.rows(),
      WEFT_LAMBDA(std::int64_t i) { return modulus(sums[i]) < mul(share, modulus(d[i])); });
  return 2 * balanced.total > F.rows();
}

template <class T, class Space>
std::int64_t terms_of_product(const AnyCsr<T, Space>& H, const AnyCsr<T, Space>& G) {
  return offsets_from(
             field_split, H.space, H.entries(),
             WEFT_LAMBDA(std::int64_t k) { return G.length(H.columns[k]); })
      .total;
}

/// The diagonal of C - H G, for a canonical G.
template <class T, class Space>
Vector<T, Space> schur_diagonal(const CsrMatrix<T, Space>& C, const AnyCsr<T, Space>& H,
                                const AnyCsr<T, Space>& G) {
  auto storage = weft::diagonal(C);
  T* d = storage.data();
  Backend<Space>::for_each(
      field_split, H.space, H.rows,
      WEFT_LAMBDA(std::int64_t i) {
        for (std::int64_t k = H.offsets[i]; k < H.offsets[i + 1]; ++k) {
          const std::int64_t at = index_of_entry(G, H.columns[k], i);
          if (at >= 0) d[i] = sub(d[i], mul(H.values[k], G.values[at]));
        }
      },
      256);
  return storage;
}

template <class T, class Space>
class SplitFields final : public Inverse<T, Space> {
  using Rows = Vector<std::int64_t, Space>;
  using Matrix = CsrMatrix<T, Space>;
  using Any = LinearOperator<T, Space>;

 public:
  SplitFields(const AnyCsr<T, Space>& A, Rows second, std::optional<Matrix> schur,
              const FieldSplitOptions& options)
      : options_(options),
        first_(complement(second, A.rows)),
        second_(std::move(second)),
        schur_(std::move(schur)),
        work_(A.space, 2 * A.rows, uninitialized),
        blocks_(blocks_of({A})) {}

  void update_values(const AnyCsr<T, Space>& A) override { blocks_ = blocks_of({A}); }

  void apply(VectorView<const T, Space> r, VectorView<T, Space> z) override {
    const auto work = work_.view().on(z.space());
    const std::int64_t m = first_.size(), n = second_.size();
    const auto r1 = work.slice(0, m), z1 = work.slice(m, m);
    const auto r2 = work.slice(2 * m, n), z2 = work.slice(2 * m + n, n);
    gather_unchecked(field_split, r, first_, r1);
    gather_unchecked(field_split, r, second_, r2);
    blocks_.schur_inverse(r2, z2);
    if (options_.triangular) spmv(T{-1}, blocks_.G, z2, T{1}, r1);
    blocks_.first_inverse(r1, z1);
    gather_unchecked(field_split, z1, first_, z, Indexed::destination);
    gather_unchecked(field_split, z2, second_, z, Indexed::destination);
  }

 private:
  struct Blocks {
    Matrix G;
    Any first_inverse;
    Any schur_inverse;
  };

  /// Returns `make()`, whose matrix has these `rows` of A.
  template <class Make>
  static Any made_for(const Rows& rows, const char* part, const Make& make) {
    try {
      return make();
    } catch (const PivotError& error) {
      const PivotError own = in_row(error, fetch(rows.view(), error.row()));
      throw PivotError(message(field_split, ": for ", part, ", ", own.what()), own.row());
    }
  }

  [[nodiscard]] Blocks blocks_of(const ErasedCsr<T, Space>& A) const {
    const Matrix F = submatrix(A, first_, first_);
    Blocks blocks{
        submatrix(A, first_, second_),
        made_for(first_, "the first field", [&] { return Any(Multigrid(F, options_.multigrid)); }),
        {}};
    auto d = weft::diagonal(F);
    const bool is_like_stokes = is_like_laplacian<T, Space>(F, d);
    reciprocal(d, d);
    Matrix H = submatrix(A, second_, first_);
    scale_columns(d, H);
    const Matrix C = submatrix(A, second_, second_);
    // Constraints that share an unknown make H G dense.
    const bool is_diagonal =
        is_like_stokes || terms_of_product<T, Space>(H, blocks.G) > 32 * A.csr.entries();
    Matrix S = schur_ || is_diagonal ? diagonal_matrix(schur_diagonal<T, Space>(C, H, blocks.G))
                                     : weft::add(T{1}, C, T{-1}, spgemm(H, blocks.G));
    T sign = options_.triangular ? 1 : -1;
    if (schur_) {
      if (is_negative(S) != is_negative(*schur_)) sign = -sign;
      S = copy_to(A.space(), *schur_);
    }
    scale(sign, S.values());
    blocks.schur_inverse = made_for(second_, "the Schur complement", [&] {
      return is_diagonal && !schur_ ? Any(Jacobi(S)) : Any(Multigrid(S));
    });
    return blocks;
  }

  static bool is_negative(const Matrix& S) { return real_part(sum(weft::diagonal(S))) < 0; }

  FieldSplitOptions options_;
  Rows first_;
  Rows second_;
  std::optional<Matrix> schur_;
  Vector<T, Space> work_;
  Blocks blocks_;
};

template <class T, class Space>
std::unique_ptr<Inverse<T, Space>> FieldSplitOps<T, Space>::build(
    const AnyCsr<T, Space>& A, std::optional<Selection> second, const AnyCsr<T, Space>* schur,
    const FieldSplitOptions& options) {
  const auto d = weft::diagonal(ErasedCsr<T, Space>{A});
  auto rows = second ? listed(A.space, *second) : constraint_rows<T, Space>(d);
  if (rows.empty() || rows.size() == A.rows) {
    fail<ArgumentError>(
        field_split, ": the second field has ", rows.size(), " of A's ", A.rows,
        " rows, but each field needs some",
        second ? "" : "; it is the rows whose diagonal is zero, or of the other sign");
  }
  std::optional<CsrMatrix<T, Space>> given;
  if (schur != nullptr) {
    if (schur->rows != rows.size() || schur->cols != rows.size()) {
      fail<DimensionError>(field_split, ": the Schur complement is ", schur->rows, " x ",
                           schur->cols, ", but the second field has ", rows.size(), " rows");
    }
    given = sum_duplicates(ErasedCsr<T, Space>{*schur});
  }
  return std::make_unique<SplitFields<T, Space>>(A, std::move(rows), std::move(given), options);
}

}  // namespace weft::detail
