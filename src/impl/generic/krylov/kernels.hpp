// The kernels of the Krylov methods, in their generic form. A back end may override each.
#pragma once

#include <cstdint>
#include <memory>

#include <weft/dense/array_view.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/krylov/pass.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

/// One element of a pass, with the scalars read from the space's memory.
template <Pass P>
struct PassTerm {
  P pass;
  const typename P::Scalars* scalars;
  std::int64_t first;

  WEFT_HOST_DEVICE auto operator()(std::int64_t k) const {
    const std::int64_t i = first + k;
    using Term = decltype(pass.update(*scalars, i, pass.load(i)));
    if (!LastPass<P> && scalars->progress.stopped) return Term();
    return pass.update(*scalars, i, pass.load(i));
  }
};

/// Each back end specialises this, with the members of `GenericKrylovKernels`.
template <class Space>
struct KrylovKernels;

template <class Space>
struct GenericKrylovKernels {
  /// Runs a pass over some rows, unless the method has stopped. A sum goes to `finish`.
  template <Pass P, class Finish>
  static void update(const char* op, Space space, Slice rows, const P& pass,
                     const typename P::Scalars* scalars, [[maybe_unused]] const Finish& finish) {
    const PassTerm<P> term{pass, scalars, rows.first};
    if constexpr (SummingPass<P>) {
      Backend<Space>::reduce(op, space, rows.count, Sum<typename P::Sums>{}, term, finish);
    } else {
      Backend<Space>::for_each(op, space, rows.count, term);
    }
  }

  // The rest are faster ways to take many steps. Each returns false where it can't be used.

  /// Runs up to `steps` steps in a persistent kernel. If that finds a row too long, it runs none,
  /// and sets `Progress::declined`.
  template <class Method, class Run>
  static bool iterate(const Method& /*method*/, const Run& /*launcher*/, std::int64_t /*steps*/) {
    return false;
  }

  /// Captures the work that `queue(space)` queues in a graph, which `replay` then launches.
  static bool capture(Space /*space*/, std::unique_ptr<CapturedGraph>& /*graph*/,
                      FunctionRef<void(Space)> /*queue*/) {
    return false;
  }
  static bool replay(Space /*space*/, const CapturedGraph& /*graph*/) { return false; }
};

}  // namespace weft::detail
