// The checks of incomplete Cholesky: that its pivots are safe, and that A may be definite.
#pragma once

#include <cstdint>
#include <string>

#include <weft/dense/elementwise.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/precond/eliminate.hpp>
#include <weft/impl/generic/precond/pivots.hpp>
#include <weft/impl/generic/sparse/entries.hpp>

namespace weft::detail {

/// The values of a Hermitian matrix, in the one triangle that stores them.
template <class T>
struct MirroredValues {
  const T* stored;
  AnyIndices sources;
  const std::int64_t* diagonal_places;

  [[nodiscard]] WEFT_HOST_DEVICE T at(std::int64_t k) const { return stored[sources[k]]; }
  [[nodiscard]] WEFT_HOST_DEVICE RealOf<T> diagonal(std::int64_t row) const {
    return real_part(at(diagonal_places[row]));
  }
};

/// The first row whose pivot is at most `margin` times its diagonal entry, or whose diagonal entry
/// differs in sign from row 0's. It is the count of rows if there is none. Waits.
template <class T, class Space>
std::int64_t first_weak_pivot(const char* op, MirroredValues<T> A,
                              VectorView<const T, Space> pivots, RealOf<T> margin) {
  return find_first(
      op, pivots.space(), pivots.size(), WEFT_LAMBDA(std::int64_t i) {
        const RealOf<T> d = A.diagonal(i);
        return !can_divide_by(pivots[i]) || d == 0 || (d < 0) != (A.diagonal(0) < 0) ||
               !(div(real_part(pivots[i]), d) > margin);
      });
}

/// Throws PivotError unless each principal submatrix of one or two rows is semidefinite, once its
/// diagonal is multiplied by `boost`. A shift can then mend every pivot. Waits.
template <class T, class Space>
void check_may_be_definite(const char* op, Space space, const Dependencies& pattern,
                           MirroredValues<T> A, RealOf<T> boost) {
  using R = RealOf<T>;
  Vector<R, Space> storage(space, pattern.rows, uninitialized);
  const VectorView<R, Space> d = storage;
  assign(op, d, WEFT_LAMBDA(std::int64_t i) { return A.diagonal(i); });
  check_pivots<R, Space>(op, "diagonal entry", d);
  const bool is_negative = fetch(d, 0) < 0;
  const std::string wrong_sign = is_negative ? "positive" : "negative";
  const std::int64_t wrong_signed = find_first(
      op, space, d.size(), WEFT_LAMBDA(std::int64_t i) { return (d[i] < 0) != is_negative; });
  if (wrong_signed < d.size()) {
    fail_pivot(op, "diagonal entry", wrong_signed,
               (wrong_sign + ", unlike the first, so A isn't definite").c_str());
  }

  const R most = mul(boost, R{1 + 4 * epsilon<R>});
  const std::int64_t outweighed = find_first(
      op, space, d.size(), WEFT_LAMBDA(std::int64_t i) {
        for (std::int64_t k = pattern.offsets[i]; k < A.diagonal_places[i]; ++k) {
          const R mean = mul(root(modulus(d[i])), root(modulus(d[pattern.columns[k]])));
          if (!(modulus(A.at(k)) <= mul(most, mean))) return true;
        }
        return false;
      });
  if (outweighed < d.size()) {
    fail_pivot(op, "pivot", outweighed,
               (wrong_sign + " or not finite, since an entry of that row is too large for a " +
                "definite matrix")
                   .c_str());
  }
}

}  // namespace weft::detail
