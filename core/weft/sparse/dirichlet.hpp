#pragma once

#include <weft/detail/any_csr.hpp>
#include <weft/sparse/diagonal.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

struct DirichletOptions {
  /// Also clears the columns, and moves their terms into b, which keeps a symmetric matrix so.
  bool columns = false;
};

namespace detail {

template <class T, class Space>
struct DirichletOps {
  static void apply(const char* op, AnyIndices rows, VectorView<const T, Space> values,
                    const AnyCsr<T, Space>& A, VectorView<T, Space> b,
                    const DirichletOptions& options);
};

}  // namespace detail

/// Changes A x = b so that `x[rows[k]]` is `values[k]`: each such row of A becomes the identity's,
/// on the same pattern, and b takes the value. Of a row listed twice the last value counts. Runs on
/// A's space, validates a view, allocates, and waits. It changes nothing if it throws:
/// DimensionError if the sizes disagree, ArgumentError for a row out of range, or StructureError
/// for one with no diagonal entry.
template <VectorLike Rows, VectorLike Values, CsrLike Matrix, VectorLike B>
void apply_dirichlet(const Rows& rows, const Values& values, Matrix&& A, B&& b,
                     const DirichletOptions& options = {}) {
  using T = detail::ValueOf<Matrix>;
  const char* op = "apply_dirichlet";
  detail::assert_same_type<T, detail::ValueOf<Values>, detail::ValueOf<B>>();
  detail::check_square(op, A);
  detail::check_conform(op, "rows", rows.view(), "values", values.view());
  detail::check_fits(op, A, A.rows(), "b", b.view());
  detail::check_outside(op, A.view(), "b", detail::region_of(b.view()));
  detail::validate_if_view(A);
  detail::DirichletOps<T, detail::SpaceOf<Matrix>>::apply(
      op, detail::any_indices(op, "rows", rows, A.space()), values.view(), detail::output(A),
      detail::output(b).on(A.space()), options);
}

}  // namespace weft
