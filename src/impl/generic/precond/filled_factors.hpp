// ILU(k) and IC(k) are ILU(0) and IC(0) of a matrix that stores its fill as zeros.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <weft/graph/algorithms.hpp>
#include <weft/impl/generic/precond/factors.hpp>
#include <weft/impl/generic/precond/fill.hpp>
#include <weft/precond/filled_factors.hpp>
#include <weft/sparse/detail/erased_csr.hpp>
#include <weft/sparse/diagonal.hpp>

namespace weft::detail {

/// Fills `values` from A, and equilibrates them. Returns the factor of each row, which with
/// `is_hermitian` is that of its column too.
template <class T, class Space>
Vector<RealOf<T>, Space> gather_equilibrated(const char* op, const AnyPattern<Space>& filled,
                                             const std::int32_t* origins, const T* A,
                                             bool is_hermitian, VectorView<T, Space> values) {
  using R = RealOf<T>;
  assign(
      op, values, WEFT_LAMBDA(std::int64_t k) {
        const std::int32_t origin = origins[k];
        return origin > 0 ? A[origin - 1] : origin < 0 ? conjugated(A[-origin - 1]) : T{};
      });
  Vector<R, Space> storage(filled.space, filled.rows, uninitialized);
  R* factors = storage.data();
  Backend<Space>::for_each(
      op, filled.space, filled.rows, WEFT_LAMBDA(std::int64_t i) {
        // A row of the lower triangle ends in its diagonal entry.
        const std::int64_t end = filled.offsets[i + 1];
        R size = 0;
        for (std::int64_t k = is_hermitian ? end - 1 : filled.offsets[i]; k < end; ++k)
          size = max(size, modulus(values[k]));
        const R factor = div(R{1}, is_hermitian ? root(size) : size);
        factors[i] = is_finite(factor) && factor > 0 ? factor : R{1};
      });
  for_each_entry(
      op, filled, WEFT_LAMBDA(std::int64_t i, std::int64_t k) {
        const T value = mul(factors[i], values[k]);
        values[k] = is_hermitian ? mul(factors[filled.columns[k]], value) : value;
      });
  return storage;
}

/// work[i] = factors[i] r[order[i]]
template <class T, class Space>
void gather_scaled(const char* op, const std::int32_t* order, const RealOf<T>* factors,
                   VectorView<const T, Space> r, VectorView<T, Space> work) {
  assign(op, work, WEFT_LAMBDA(std::int64_t i) { return mul(factors[i], r[order[i]]); });
}

/// z[order[i]] = factors[i] work[i], where null factors are ones.
template <class T, class Space>
void scatter_scaled(const char* op, const std::int32_t* order, const RealOf<T>* factors,
                    const T* work, VectorView<T, Space> z) {
  Backend<Space>::for_each(
      op, z.space(), z.size(),
      WEFT_LAMBDA(std::int64_t i) {
        z[order[i]] = factors != nullptr ? mul(factors[i], work[i]) : work[i];
      },
      4096);
}

template <class T, class Space>
class FilledFactors final : public Inverse<T, Space> {
  using Indices32 = Vector<std::int32_t, Space>;

 public:
  FilledFactors(const Factoring& how, const AnyCsr<T, Space>& A, const FillOptions& options)
      : how_(how),
        order_(A.space),
        origins_(A.space),
        pattern_(A.space, 0, 0, 0),
        scales_(A.space, A.rows, uninitialized),
        work_(A.space, A.rows, uninitialized) {
    const std::vector<std::int32_t> order = order_of({A}, options.reorder);
    const Stored stored = !is_hermitian()                   ? Stored::whole
                          : holds_upper_triangle(how.op, A) ? Stored::upper
                                                            : Stored::lower;
    const FilledPattern filled = with_fill(how.op, pattern_on_host(A), stored, order, options.fill);
    const auto placed = [&](const std::vector<std::int32_t>& indices) {
      return copy_to(A.space, VectorView(Serial{}, indices.data(), std::ssize(indices)));
    };
    order_ = placed(order);
    origins_ = placed(filled.origins);
    pattern_ = {A.rows, A.rows, placed(filled.offsets), placed(filled.columns)};
    update_values(A);
  }

  void update_values(const AnyCsr<T, Space>& A) override {
    Vector<T, Space> values(A.space, origins_.size(), uninitialized);
    const auto scales = gather_equilibrated<T, Space>(how_.op, pattern_.view(), origins_.data(),
                                                      A.values, is_hermitian(), values);
    const AnyCsr<T, Space> filled(pattern_.view(), values.data());
    try {
      factors_ ? Ops::update(how_, *factors_, filled) : void(factors_ = Ops::build(how_, filled));
    } catch (const PivotError& error) {
      throw in_row(error, fetch(order_.view(), error.row()));
    }
    overwrite(scales, scales_);
  }

  void apply(VectorView<const T, Space> r, VectorView<T, Space> z) override {
    const auto work = work_.view().on(z.space());
    gather_scaled<T, Space>(how_.op, order_.data(), scales_.data(), r, work);
    Ops::apply(how_.op, *factors_, work, work);
    scatter_scaled<T, Space>(how_.op, order_.data(), is_hermitian() ? scales_.data() : nullptr,
                             work.data(), z);
  }

 private:
  using Ops = FactorOps<T, Space>;

  [[nodiscard]] bool is_hermitian() const { return how_.kind == Factoring::Kind::ic; }

  /// A row with a zero diagonal gets its pivot from the rows before it.
  static std::vector<std::int32_t> order_of(const ErasedCsr<T, Space>& A, bool reorder) {
    std::vector<std::int32_t> order(static_cast<std::size_t>(A.rows()));
    const VectorView all(Serial{}, order.data(), A.rows());
    reorder ? copy(rcm(A), all) : iota(all);
    const auto d = copy_to(Serial{}, weft::diagonal(A));
    std::ranges::stable_partition(order, [&](std::int32_t i) { return d[i] != T{}; });
    return order;
  }

  Factoring how_;
  Indices32 order_;
  Indices32 origins_;
  OwnedPattern<Space> pattern_;
  Vector<RealOf<T>, Space> scales_;
  Vector<T, Space> work_;
  std::unique_ptr<Factors> factors_;
};

template <class T, class Space>
std::unique_ptr<Inverse<T, Space>> FilledFactorOps<T, Space>::build(const char* op,
                                                                    Factoring::Kind kind,
                                                                    const AnyCsr<T, Space>& A,
                                                                    const FillOptions& options) {
  check_at_least(op, "fill", options.fill, 0);
  if (A.rows > highest<std::int32_t>)
    fail<LimitError>(op, ": A has ", A.rows, " rows; the most is ", highest<std::int32_t>);
  return std::make_unique<FilledFactors<T, Space>>(Factoring{op, kind, false, options.shift}, A,
                                                   options);
}

}  // namespace weft::detail
