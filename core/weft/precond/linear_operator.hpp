#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/vector.hpp>
#include <weft/precond/detail/any_operator.hpp>
#include <weft/precond/detail/common.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

/// A matrix or a callable that takes vectors of `T` as they are.
template <class F, class T, class Space>
concept TakesVectors = (MatrixLike<std::remove_const_t<F>> && Multiplies<ValueOf<F>, T> &&
                        std::same_as<SpaceOf<F>, Space>) ||
                       (!MatrixLike<std::remove_const_t<F>> && Operator<F, T, Space>);

/// A preconditioner that takes vectors of `T` once they are rounded to single precision.
template <class F, class T, class Space>
concept TakesSingleVectors =
    !TakesVectors<F, T, Space> && HasTraits<F> && Operator<F, Single<T>, Space>;

/// `F`, or what it refers to if it is a `std::reference_wrapper`.
template <class F>
using Referent = std::remove_reference_t<std::unwrap_reference_t<F>>;

/// Rounds a preconditioner's input to single precision, and widens its output.
template <class F, class T, class Space>
class InSinglePrecision {
 public:
  static constexpr OperatorTraits traits{.is_replayable = F::traits.is_replayable,
                                         .hides_errors = F::traits.hides_errors};

  explicit InSinglePrecision(F& M)
      : M_(M), r_(M.space(), M.rows(), uninitialized), z_(M.space(), M.rows(), uninitialized) {
    M.space().fence();  // it may be applied on another stream
  }

  [[nodiscard]] Space space() const { return M_.space(); }
  [[nodiscard]] std::int64_t rows() const { return M_.rows(); }
  [[nodiscard]] std::int64_t cols() const { return rows(); }

  void operator()(VectorView<const T, Space> r, VectorView<T, Space> z) {
    check_applied("LinearOperator", *this, r, z);
    const auto single_r = r_.view().on(z.space()), single_z = z_.view().on(z.space());
    copy(r, single_r);
    M_(single_r, single_z);
    copy(single_z, z);
  }

 private:
  F& M_;
  Vector<Single<T>, Space> r_;
  Vector<Single<T>, Space> z_;
};

}  // namespace detail

/// Any matrix, preconditioner or callable on vectors of `T`, with its type erased. It serves as A
/// or M in every solver, with the bits and the fused kernels of what it holds. It is move-only.
///
///     LinearOperator<double, Space> M = Ilu0(A);     // owns it
///     M = std::ref(chebyshev);                       // refers to it
///     M = Ic0(copy_to<float>(space, A));             // converts the vectors at its edge
///     M = {};                                        // the identity: no preconditioner
template <Value T, ExecutionSpace Space>
class LinearOperator {
  using In = VectorView<const T, Space>;
  using Out = VectorView<T, Space>;
  using Any = detail::AnyOperator<T, Space>;

 public:
  using value_type = T;
  using space_type = Space;

  /// The identity, of any size. An operator that was moved from is the identity too.
  LinearOperator() = default;

  /// Takes `f` over, or refers to it if it is a `std::ref`. For a preconditioner in single
  /// precision, this allocates two vectors of that type and waits. The operator then serves one
  /// thread and stream at a time.
  template <class F>
    requires(!std::same_as<F, LinearOperator> &&
             (detail::TakesVectors<detail::Referent<F>, T, Space> ||
              detail::TakesSingleVectors<detail::Referent<F>, T, Space>))
  LinearOperator(F f) : held_(std::make_unique<Holder<F>>(std::move(f))) {
    static_assert(!detail::RefersToDistributed<F>,
                  "weft: a LinearOperator would hide the partition. Put it inside the "
                  "DistributedOperator instead");
  }

  [[nodiscard]] bool is_identity() const noexcept { return !held_; }

  /// What it holds or refers to, if that is an `F`, and otherwise null.
  template <class F>
  [[nodiscard]] F* target() const noexcept {
    if (auto* owner = dynamic_cast<Holder<F>*>(held_.get())) return &owner->f;
    auto* referrer = dynamic_cast<Holder<std::reference_wrapper<F>>*>(held_.get());
    return referrer != nullptr ? &referrer->f.get() : nullptr;
  }

  /// out = A in, or M^-1 in, queued on out's space. They must not overlap.
  void operator()(In in, Out out) const { held_ ? held_->apply(in, out) : copy(in, out); }

  /// For the solvers: `erase_operator` of what it holds.
  [[nodiscard]] Any erased(detail::Unchecked /*tag*/, const char* op, const char* name, Out x,
                           bool may_replay) const {
    if (held_) return held_->erased(op, name, x, may_replay);
    return detail::erase_operator(op, name, *this, x, true);
  }

 private:
  struct Held {
    virtual ~Held() = default;
    virtual void apply(In in, Out out) = 0;
    virtual Any erased(const char* op, const char* name, Out x, bool may_replay) = 0;
  };

  template <class F>
  struct Holder final : Held {
    using Target = detail::Referent<F>;

    explicit Holder(F given) : f(std::move(given)), ready(static_cast<Target&>(f)) {}

    void apply(In in, Out out) override { detail::apply_operator(ready, in, out); }
    Any erased(const char* op, const char* name, Out x, bool may_replay) override {
      if constexpr (std::same_as<std::remove_const_t<Target>, LinearOperator>) {
        return ready.erased(detail::Unchecked{}, op, name, x, may_replay);
      } else {
        return detail::erase_operator(op, name, ready, x, may_replay);
      }
    }

    F f;
    std::conditional_t<detail::TakesVectors<Target, T, Space>, Target&,
                       detail::InSinglePrecision<Target, T, Space>>
        ready;
  };

  std::unique_ptr<Held> held_;
};

}  // namespace weft
