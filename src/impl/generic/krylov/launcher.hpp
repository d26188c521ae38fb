// Runs a method's steps from the host: a launch for each pass, and a call for each operator.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <weft/dense/copy.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/dense/multi_dot.hpp>
#include <weft/impl/generic/distributed/add_over_ranks.hpp>
#include <weft/impl/generic/krylov/kernels.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/space/detail/host_scratch.hpp>

namespace weft::detail {

/// The state of a cycle in the space's memory, which the host copies when it polls.
template <class T, class Scalars>
struct ControlBlock {
  Scalars scalars;
  T dot;  // from a product that fused it
  RealOf<T> estimates[kept_estimates];
};

/// Receives the sums of a pass, and updates the scalars from them.
template <SummingPass P>
struct Conclude {
  P pass;
  typename P::Scalars* scalars;
  typename P::Sums* share = nullptr;  // over MPI, where the sums of a subtree go instead

  WEFT_HOST_DEVICE void operator()(const typename P::Sums& sums) const {
    if (share != nullptr) {
      *share = sums;
    } else if (!scalars->progress.stopped) {
      pass.conclude(*scalars, sums);
    }
  }
};

/// A one-thread kernel that concludes a pass from the sums at `stored`, or with none from `known`.
template <SummingPass P>
struct ConcludeFrom {
  Conclude<P> conclude;
  const typename P::Sums* stored;
  typename P::Sums known{};

  WEFT_HOST_DEVICE void operator()(std::int64_t /*i*/) const {
    conclude(stored != nullptr ? *stored : known);
  }
};

template <class Body, class Scalars>
struct OnScalars {
  Body body;
  Scalars* scalars;

  WEFT_HOST_DEVICE void operator()(std::int64_t /*i*/) const { body(*scalars); }
};

/// The `Run` that a method's `step` gets on the host. Each call queues its work on `space`.
template <class T, class Space, class Scalars>
struct Launcher {
  static constexpr bool calls_preconditioners = true;

  const char* op;
  Space space;
  System<T, Space> system;
  ControlBlock<T, Scalars>* control;

  [[nodiscard]] VectorView<T, Space> view(const T* vector) const {
    return {Unchecked{}, space, const_cast<T*>(vector), system.x.size(), 1};
  }

  void zero(T* vector) const { set_zero(view(vector)); }
  void copy(const T* from, T* to) const { weft::copy(view(from), view(to)); }
  void precondition(const T* r, T* z) const { (*system.M)(view(r), view(z)); }
  void multiply(const T* x, T* y) const { system.A(view(x), view(y)); }

  template <Pass P>
  void update(const P& pass) const {
    Scalars* scalars = &control->scalars;
    const Slice rows{0, system.x.size()};
    if constexpr (SummingPass<P>) {
      if (system.ranks != nullptr) return update_on_ranks(pass);
      KrylovKernels<Space>::update(op, space, rows, pass, scalars, Conclude<P>{pass, scalars});
    } else {
      KrylovKernels<Space>::update(op, space, rows, pass, scalars, nullptr);
    }
  }

  /// y = A x, and then a pass. A `Dot` is fused into the product if the matrix allows it.
  template <Pass P>
  void multiply(const T* x, T* y, const P& pass) const {
    if constexpr (std::same_as<P, Dot<T, Scalars>>) {
      if (system.A.fuses && system.ranks == nullptr) {
        system.A.apply(view(x), view(y),
                       {Fusion<T, Space>::Kind::dot, view(pass.w), &control->dot});
        return Backend<Space>::for_each(op, space, 1,
                                        ConcludeFrom<P>{{pass, &control->scalars}, &control->dot});
      }
    }
    multiply(x, y);
    update(pass);
  }

  /// out[2 k] = basis[k] . y,  out[2 k + 1] = basis[k] . second
  void multi_dot(Vectors<T> basis, std::int64_t vectors, const T* y, const T* second,
                 T* out) const {
    using In = VectorView<const T, Space>;
    const std::int64_t count = 2 * vectors;
    const auto vector = [&](std::int64_t k) -> In { return view(basis[k]); };
    if (system.ranks == nullptr) {
      return MultiDotOps<T, Space>::multi_dot(vectors, vector, view(y),
                                              {Unchecked{}, space, out, count, 1}, second);
    }
    const HostScratch scratch(static_cast<std::size_t>(count) * sizeof(T));
    distributed::SumOps<T, Space>::dots(*system.ranks, vectors, vector, view(y), second,
                                        scratch.as<T>());
    copy_region(Serial{}, region(scratch.as<T>(), count), space, region(out, count));
  }

  /// body(k) for each k below a small `count`.
  template <class Body>
  void for_each(std::int64_t count, const Body& body) const {
    Backend<Space>::for_each(op, space, count, body, 256);
  }

  /// body(scalars), by one thread.
  template <class Body>
  void once(const Body& body) const {
    Backend<Space>::for_each(op, space, 1, OnScalars<Body, Scalars>{body, &control->scalars});
  }

 private:
  /// Runs a pass piece by piece, and concludes it from the sums over all ranks. Waits.
  template <SummingPass P>
  void update_on_ranks(const P& pass) const {
    using R = RealOf<T>;
    using Sums = typename P::Sums;
    Scalars* scalars = &control->scalars;
    const auto write_terms = [&](Slice rows, R* out) {
      Backend<Space>::template map<Sums>(op, space, rows.count,
                                         PassTerm<P>{pass, scalars, rows.first},
                                         WriteTo{reinterpret_cast<Sums*>(out)});
    };
    const auto write_sums = [&](Slice rows, R* out) {
      KrylovKernels<Space>::update(op, space, rows, pass, scalars,
                                   Conclude<P>{pass, scalars, reinterpret_cast<Sums*>(out)});
    };
    constexpr std::int64_t bytes = sizeof(Sums);
    Sums sums{};
    distributed::add_over_ranks<R>(*system.ranks, space, bytes / sizeof(R), write_terms, write_sums,
                                   reinterpret_cast<R*>(&sums));
    Backend<Space>::for_each(op, space, 1,
                             ConcludeFrom<P>{{pass, &control->scalars}, nullptr, sums});
  }
};

}  // namespace weft::detail
