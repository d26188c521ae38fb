// Runs a pass, by the primitives. A back end may specialise this.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/primitives/backend.hpp>
#include <weft/impl/generic/krylov/update.hpp>

namespace weft::detail {

/// A pass as a term. The host copies the scalars, so that its loop keeps them in registers.
template <Pass P, class Space>
struct PassTerm {
  using Scalars = typename P::Scalars;

  P pass;
  std::conditional_t<HostSpace<Space>, Scalars, const Scalars*> scalars;

  WEFT_HOST_DEVICE auto operator()(std::int64_t i) const {
    if constexpr (HostSpace<Space>) {
      return pass.update(scalars, i, pass.load(i));
    } else {
      using Term = decltype(pass.update(*scalars, i, pass.load(i)));
      if (!LastPass<P> && scalars->progress.stopped) return Term();
      return pass.update(*scalars, i, pass.load(i));
    }
  }
};

template <class Space>
struct Sweeps {
  /// Updates `n` elements, unless the method has stopped. A sum goes to `finish`.
  template <Pass P, class Finish>
  static void run(const char* op, Space space, std::int64_t n, const P& pass,
                  const typename P::Scalars* scalars, [[maybe_unused]] const Finish& finish) {
    PassTerm<P, Space> term{pass, {}};
    if constexpr (HostSpace<Space>) {
      if (!LastPass<P> && scalars->progress.stopped) return;
      term.scalars = *scalars;
    } else {
      term.scalars = scalars;
    }
    if constexpr (SummingPass<P>) {
      Backend<Space>::reduce(op, space, n, Sum<typename P::Sums>{}, term, finish);
    } else if constexpr (HostSpace<Space>) {
      Backend<Space>::template map<int>(op, space, n, Constant<int>{},
                                        [term](std::int64_t i, int /*unused*/) { term(i); });
    } else {
      Backend<Space>::for_each(op, space, n, term);
    }
  }
};

}  // namespace weft::detail
