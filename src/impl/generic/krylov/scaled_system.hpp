// The system that a method iterates on: the caller's, until that proves to be badly scaled.
//
// With D the norms of A's rows, BiCGStab and GMRES then solve D^-1 A x = D^-1 b, preconditioned by
// D^-1 M. The others need symmetry, so they keep A, only measure D^-1 r, and take D as M if there
// is none. Apart from that, a power of two can bring the scale of A M^-1 near 1.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include <weft/dense/elementwise.hpp>
#include <weft/impl/generic/krylov/pass.hpp>
#include <weft/impl/generic/krylov/probes.hpp>
#include <weft/krylov/detail/system.hpp>

namespace weft::detail {

template <class T, class Space>
class ScaledSystem {
  using R = RealOf<T>;
  using Any = AnyOperator<T, Space>;
  using In = typename Any::In;
  using Out = typename Any::Out;

 public:
  /// M^-1 may write `spare`.
  ScaledSystem(MethodTraits method, const System<T, Space>& given, Out spare)
      : op_(method.name),
        stays_symmetric_(method.symmetry != Symmetry::none),
        given_(given),
        spare_(spare) {}
  ScaledSystem(const ScaledSystem&) = delete;
  ScaledSystem& operator=(const ScaledSystem&) = delete;
  ~ScaledSystem() = default;

  [[nodiscard]] bool is_equilibrated() const { return row_norms_ != nullptr; }
  /// The power of two that multiplies the system.
  [[nodiscard]] R factor() const { return factor_; }

  /// After either of these, `system()` and `fused_precond()` must be fetched again.
  void equilibrate(const T* row_norms) {
    row_norms_ = row_norms;
    factor_ = 1;
  }
  void multiply_by(R factor) { factor_ = factor; }

  [[nodiscard]] System<T, Space> system() const {
    const bool wraps_M = is_equilibrated() && (stays_symmetric_ || given_.M != nullptr);
    return {divides_rows() || factor_ != 1 ? A_ : given_.A, wraps_M ? &M_ : given_.M, given_.b,
            given_.x, given_.ranks};
  }
  [[nodiscard]] FusedPrecond<T> fused_precond() const {
    const Any* M = system().M;
    const T* diagonal = M != nullptr ? M->diagonal : nullptr;
    return {diagonal, M != nullptr && diagonal == nullptr, row_norms_};
  }

  /// Turns the caller's residual into this system's, except that it leaves out `factor()`.
  void scale_residual(Out r) const {
    if (divides_rows()) divide_rows<T, Space>(op_, row_norms_, r, r);
  }

 private:
  [[nodiscard]] bool divides_rows() const { return is_equilibrated() && !stays_symmetric_; }

  struct Multiply {
    const ScaledSystem& s;

    void operator()(In in, Out out, const Fusion<T, Space>& /*none*/) const {
      s.given_.A(in, out);
      s.scale_residual(out);
      if (s.factor_ != 1) scale(s.factor_, out);
    }
  };

  struct Precondition {
    const ScaledSystem& s;

    void operator()(In in, Out out, const Fusion<T, Space>& /*none*/) const {
      if (s.given_.M == nullptr) return divide_rows(s.op_, s.row_norms_, in, out);
      if (s.stays_symmetric_) return (*s.given_.M)(in, out);
      const Out unscaled = s.spare_.on(out.space());
      multiply(In(Unchecked{}, out.space(), s.row_norms_, in.size(), 1), in, unscaled);
      (*s.given_.M)(unscaled, out);
    }
  };

  const char* op_;
  bool stays_symmetric_;
  const System<T, Space>& given_;
  Out spare_;
  const T* row_norms_ = nullptr;
  R factor_ = 1;
  Multiply multiply_{*this};
  Precondition precondition_{*this};
  Any A_{multiply_, false, given_.A.replayable};
  Any M_{precondition_, false, given_.M == nullptr || given_.M->replayable};
};

}  // namespace weft::detail
