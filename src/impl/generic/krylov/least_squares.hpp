// A solve with a null space. b is projected onto A's range before, and the null space is taken out
// of x after. A Krylov method converges on the consistent system between, so its iterations pay
// nothing.
#pragma once

#include <algorithm>
#include <cstdint>

#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/krylov/null_space.hpp>
#include <weft/impl/generic/krylov/probes.hpp>

namespace weft::detail {

template <class T, class Space>
class LeastSquares {
  using R = RealOf<T>;
  using View = VectorView<T, Space>;

 public:
  LeastSquares(const char* op, const System<T, Space>& system, const NullSpace& given,
               Buffer<std::byte, Space>& memory)
      : op_(op),
        system_(system),
        bases_(checked(given)),
        b_(work(memory, 0)),
        product_(work(memory, 1)),
        coefficients_(work(memory, 2)) {}

  SolveResult solve(const SolveOptions& options,
                    FunctionRef<SolveResult(const System<T, Space>&, const SolveOptions&)> solve) {
    const Basis<T, Space>& left = bases_.left ? *bases_.left : bases_.right;
    const auto [has_right, has_left] = classify(left);
    const double inconsistency = has_left ? project_b(left) : 0;
    const System<T, Space> consistent{system_.A, system_.M, has_left ? b_ : system_.b, system_.x,
                                      nullptr};
    SolveResult result = solve(consistent, options);
    if (has_right) {
      // The projection rounds, so x is tested again. That seldom takes an iteration.
      bases_.right.add_projection(-1, 1, system_.x, coefficients_);
      const std::int64_t more = result.converged() ? options.max_iterations - result.iterations : 0;
      const SolveResult again =
          solve(consistent, {options.rtol, options.atol, more, options.restart});
      result.iterations += again.iterations;
      result.residual = again.residual;
      if (options.history)
        result.history.resize(static_cast<std::size_t>(result.iterations) + 1, again.residual);
      if (result.converged()) {
        result.status = again.status;
        result.message = again.message;
      }
    }
    result.inconsistency = inconsistency;
    if (result.converged() && inconsistency > std::max(options.rtol, 16.0 * epsilon<R>))
      result.message = "b lies outside the range of A, so x is the least squares solution";
    return result;
  }

 private:
  struct Sides {
    bool right;
    bool left;
  };

  [[nodiscard]] const NullBases<T, Space>& checked(const NullSpace& given) const {
    if (system_.ranks != nullptr)
      fail<ArgumentError>(op_, ": a distributed solve takes no null space");
    const auto* bases = dynamic_cast<const NullBases<T, Space>*>(given.bases.get());
    if (bases == nullptr)
      fail<ArgumentError>(op_, ": the null space must be made from values of x's type and space");
    check_same_device(op_, "the null space", bases->right.space(), "x", system_.x.space());
    check_same_size(op_, "a null vector", bases->right.length(), "x", system_.x.size());
    return *bases;
  }

  View work(Buffer<std::byte, Space>& memory, std::int64_t k) const {
    const std::int64_t n = system_.x.size(),
                       bytes = (2 * n + bases_.right.dimension()) * std::int64_t{sizeof(T)};
    if (memory.size() < bytes) memory = Buffer<std::byte, Space>(op_, system_.x.space(), bytes);
    return {Unchecked{}, system_.x.space(), reinterpret_cast<T*>(memory.data()) + k * n,
            k < 2 ? n : bases_.right.dimension(), 1};
  }

  /// Finds by probes whether the bases are null spaces of A and of its adjoint.
  Sides classify(const Basis<T, Space>& left) {
    const double tolerance = sizeof(R) == 4 ? 1e-4 : 1e-7;
    fill_probe(op_, system_, 0, b_);
    system_.A(b_, product_);
    const auto [probe, image] = norms_of(system_, b_, product_).at;
    left.add_projection(1, 0, product_, coefficients_);
    bases_.right.add_projection(1, 0, b_, coefficients_);
    const auto [null_probe, null_image] = norms_of(system_, b_, product_).at;
    system_.A(b_, product_);
    const double most = tolerance * null_probe * (double{image} / probe);
    const Sides found{!(norms_of(system_, product_).at[0] > most), !(null_image > most)};
    if (bases_.left ? !found.right || !found.left : !found.right && !found.left) {
      fail<ArgumentError>(op_, ": the vectors of the null space aren't null vectors of ",
                          found.right ? "A's adjoint" : "A");
    }
    return found;
  }

  /// Writes the consistent part of b, and returns the relative norm of the rest.
  double project_b(const Basis<T, Space>& left) {
    copy(system_.b, b_);
    for (int pass = 0; pass < 2; ++pass) left.add_projection(-1, 1, b_, coefficients_);
    waxpby(1, system_.b, -1, b_, product_);
    const auto [whole, kept, rest] = norms_of(system_, system_.b, b_, product_).at;
    if (kept <= 4 * epsilon<R> * whole && is_finite(whole)) set_zero(b_);
    return whole > 0 ? double{rest} / whole : 0;
  }

  const char* op_;
  const System<T, Space>& system_;
  const NullBases<T, Space>& bases_;
  View b_;
  View product_;
  View coefficients_;
};

}  // namespace weft::detail
