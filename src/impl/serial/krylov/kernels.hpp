// The Krylov kernels of both host spaces.
#pragma once

#include <cstdint>

#include <weft/impl/generic/krylov/kernels.hpp>

namespace weft::detail {

/// One element of a pass. With a copy of the scalars, a loop keeps them in registers.
template <Pass P>
struct HostPassTerm {
  P pass;
  typename P::Scalars scalars;

  auto operator()(std::int64_t i) const { return pass.update(scalars, i, pass.load(i)); }
  void operator()(std::int64_t i, int /*unused*/) const { (*this)(i); }
};

template <HostSpace Space>
struct KrylovKernels<Space> : GenericKrylovKernels<Space> {
  template <Pass P, class Finish>
  static void update(const char* op, Space space, std::int64_t n, const P& pass,
                     const typename P::Scalars* scalars, [[maybe_unused]] const Finish& finish) {
    if (!LastPass<P> && scalars->progress.stopped) return;
    const HostPassTerm<P> term{pass, *scalars};
    if constexpr (SummingPass<P>) {
      Backend<Space>::reduce(op, space, n, Sum<typename P::Sums>{}, term, finish);
    } else {
      // Unlike `for_each`, `map` promises independent iterations, and so vectorises.
      Backend<Space>::template map<int>(op, space, n, Constant<int>{}, term);
    }
  }
};

}  // namespace weft::detail
