// The Krylov kernels of both host spaces.
#pragma once

#include <cstdint>

#include <weft/impl/generic/krylov/kernels.hpp>
#include <weft/impl/serial/dense/simd_vectors.hpp>
#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/impl/serial/simd/dispatch.hpp>

namespace weft::detail {

template <class Scalars>
struct ValueOfScalars;
template <template <class> class Scalars, class T>
struct ValueOfScalars<Scalars<T>> {
  using type = T;
};

/// A pass over ranges of elements, in the widest registers that the processor has. With a copy of
/// the scalars, a loop keeps them in registers.
template <Pass P>
struct HostPass {
  P pass;
  typename P::Scalars scalars;
  std::int64_t first_row;

  auto operator()(std::int64_t i) const {
    return pass.update(scalars, first_row + i, pass.load(first_row + i));
  }

  void map(std::int64_t begin, std::int64_t end) const {
    run([=, own = *this](auto /*registers*/) {
      serial::map(begin, end, Constant<int>{}, [=](std::int64_t i, int /*unused*/) { own(i); });
    });
  }

  [[nodiscard]] auto leaves(std::int64_t begin, std::int64_t end) const {
    const Sum<typename P::Sums> sum;
    return serial::tree(0, div_up(end - begin, leaf_size), sum, [&](std::int64_t leaf) {
      const std::int64_t first = begin + leaf * leaf_size;
      return run([=, this](auto /*registers*/) {
        return serial::leaf(first, leaf_length(end - first), sum, *this);
      });
    });
  }

 private:
  // A complex product doesn't vectorise: see complex.hpp.
  template <class Kernel>
  static auto run(const Kernel& kernel) {
    if constexpr (Real<typename ValueOfScalars<typename P::Scalars>::type>) {
      return simd::dispatch(kernel);
    } else {
      return simd::run_portably(kernel);
    }
  }
};

template <HostSpace Space>
struct KrylovKernels<Space> : GenericKrylovKernels<Space> {
  template <Pass P, class Finish>
  static void update(const char* op, Space space, Slice rows, const P& pass,
                     const typename P::Scalars* scalars, [[maybe_unused]] const Finish& finish) {
    if (!LastPass<P> && scalars->progress.stopped) return;
    const HostPass<P> term{pass, *scalars, rows.first};
    if constexpr (SummingPass<P>) {
      Backend<Space>::reduce(op, space, rows.count, Sum<typename P::Sums>{}, term, finish);
    } else {
      Backend<Space>::for_ranges(
          space, rows.count, simd::grain,
          [&](std::int64_t begin, std::int64_t end) { term.map(begin, end); });
    }
  }
};

}  // namespace weft::detail
