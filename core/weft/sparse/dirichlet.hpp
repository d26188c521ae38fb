// Dirichlet conditions: A x = b is changed so that `x[rows[k]]` is `values[k]`. Each such row of A
// is zeroed except for its diagonal entry d, and the pattern stays. Its element of b becomes d
// times the value, so that A keeps its scale and its sign. Where d is zero or not finite, the
// largest entry of the diagonal takes its place. If a row is listed twice, the last value counts.
//
// A call that throws changes nothing: DimensionError if the sizes disagree, ArgumentError for a row
// out of range or operands that overlap, or StructureError for a row with no diagonal entry.
#pragma once

#include <cstdint>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/sparse/detail/any_csr.hpp>
#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

struct DirichletOptions {
  /// Also clears the columns, and moves their terms into b, so that a symmetric A stays symmetric.
  bool columns = false;
};

namespace detail {

/// The parts of the original matrix that are needed to change a right-hand side.
template <class T, class Space>
struct FixedRows {
  Vector<std::int64_t, Space> places;         // each row's position in the list, or -1
  Vector<std::int64_t, Space> first_entries;  // of the diagonal; empty if no row is listed
  Vector<T, Space> diagonal;
  OwnedCsr<T, Space> columns;  // A(free rows, fixed columns), with the columns in list order
};

template <class T, class Space>
struct DirichletOps {
  using Fixed = FixedRows<T, Space>;

  static Fixed study(const char* op, AnyIndices rows, const AnyCsr<T, Space>& A, bool columns);
  static void clear(const char* op, const Fixed& fixed, const AnyCsr<T, Space>& A, bool columns);
  static void apply(const char* op, const Fixed& fixed, VectorView<const T, Space> values,
                    VectorView<T, Space> b);
};

template <class Rows, class Matrix>
auto study_fixed_rows(const char* op, const Rows& rows, const Matrix& A, bool columns) {
  check_square(op, A);
  validate_if_view(A);
  return DirichletOps<ValueOf<Matrix>, SpaceOf<Matrix>>::study(
      op, any_indices(op, "rows", rows, A.space()), A, columns);
}

}  // namespace detail

/// Changes A and b at once. Runs on A's space, validates a view, allocates, and waits. With
/// `columns`, the cleared entries that another b would need are lost; `Dirichlet` keeps them.
template <VectorLike Rows, VectorLike Values, CsrLike Matrix, VectorLike B>
void apply_dirichlet(const Rows& rows, const Values& values, Matrix&& A, B&& b,
                     const DirichletOptions& options = {}) {
  using T = detail::ValueOf<Matrix>;
  using Ops = detail::DirichletOps<T, detail::SpaceOf<Matrix>>;
  const char* op = "apply_dirichlet";
  detail::assert_same_type<T, detail::ValueOf<Values>, detail::ValueOf<B>>();
  detail::check_square(op, A);
  detail::check_conform(op, "rows", rows.view(), "values", values.view());
  detail::check_fits(op, A, A.rows(), "b", b.view());
  detail::check_outside(op, A.view(), "b", detail::region_of(b.view()));
  detail::check_disjoint(op, "values", detail::footprint(values.view()), "b",
                         detail::footprint(b.view()));
  const auto fixed = detail::study_fixed_rows(op, rows, A.view(), options.columns);
  Ops::apply(op, fixed, values.view(), detail::output(b).on(A.space()));
  Ops::clear(op, fixed, detail::output(A), options.columns);
}

/// Changes A once, and keeps what it cleared, so that any number of right-hand sides can take any
/// values. It keeps no reference to its arguments, and is move-only.
template <Value T, ExecutionSpace Space>
class Dirichlet {
 public:
  using value_type = T;
  using space_type = Space;

  /// Clears the rows of A, which must be as it was assembled. Runs on A's space, validates a view,
  /// allocates, and waits.
  template <VectorLike Rows, CsrLike Matrix>
  Dirichlet(const Rows& rows, Matrix&& A, const DirichletOptions& options = {})
      : fixed_(detail::study_fixed_rows(op, rows, A.view(), options.columns)) {
    Ops::clear(op, fixed_, detail::output(A), options.columns);
  }

  [[nodiscard]] Space space() const noexcept { return fixed_.places.space(); }

  /// Applies the conditions to a freshly assembled b, with a value for each listed row. It is
  /// queued on b's space, and neither waits nor allocates.
  template <VectorLike Values, VectorLike B>
  void apply(const Values& values, B&& b) const {
    detail::assert_same_type<T, detail::ValueOf<Values>, detail::ValueOf<B>>();
    const auto in = detail::input(values);
    const auto out = detail::output(b);
    detail::check_same_device(op, "A", space(), "b", out.space());
    detail::check_same_device(op, "values", in.space(), "b", out.space());
    detail::check_same_size(op, "A's diagonal", fixed_.places.size(), "b", out.size());
    detail::check_same_size(op, "rows", fixed_.columns.pattern.cols, "values", in.size());
    detail::check_disjoint(op, "values", detail::footprint(in), "b", detail::footprint(out));
    Ops::apply(op, fixed_, in, out);
  }

 private:
  using Ops = detail::DirichletOps<T, Space>;
  static constexpr const char* op = "Dirichlet";

  detail::FixedRows<T, Space> fixed_;
};

template <VectorLike Rows, CsrLike Matrix>
Dirichlet(const Rows&, Matrix&&, const DirichletOptions& = {})
    -> Dirichlet<detail::ValueOf<Matrix>, detail::SpaceOf<Matrix>>;

}  // namespace weft
