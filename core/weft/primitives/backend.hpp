// What a back end supplies. Every operation is written once, over these primitives. A host
// space also has `threads` and `for_ranges`, and index_primitives.hpp, sliced/kernels.hpp and
// solvers/wavefront.hpp declare the rest.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/primitives/reducers.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/order.hpp>
#include <weft/primitives/segments.hpp>
#include <weft/macros.hpp>
#include <weft/space/space.hpp>

namespace weft::detail {

template <class Space>
struct Backend;

/// `name` labels the work in errors and profiles. Functors are copied, and run on the space.
template <class Space>
concept HasBackend = ExecutionSpace<Space> &&
                     requires(const char* name, Space space, std::int64_t n, std::size_t bytes,
                              void* memory, void (*body)(std::int64_t), int (*term)(std::int64_t),
                              void (*finish)(int), void (*store)(std::int64_t, int),
                              Sum<int> reducer, AnySegments segments, ScanPass<int> pass) {
                       Memory<Space>::deallocate(space, Memory<Space>::allocate(space, bytes));
                       Backend<Space>::copy_bytes(space, memory, memory, bytes);

                       // body(i) for each i below n.
                       Backend<Space>::for_each(name, space, n, body);
                       // store(i, term(i)) for each i, through the given type. The work for one i
                       // is light, and touches nothing that another writes, so a back end may take
                       // several terms before it stores any.
                       Backend<Space>::template map<int>(name, space, n, term, store);
                       // finish(join of all terms), in the order of order.hpp. Each term is taken
                       // exactly once, and all of them before finish runs. A term is a `TermOf` the
                       // reducer.
                       Backend<Space>::reduce(name, space, n, reducer, term, finish);
                       // store(s, join of the terms in segment s), each in that same order.
                       Backend<Space>::reduce_segments(name, space, segments, reducer, term, store);
                       // Scans each leaf alone. It takes term(i) before store(i, ...), so the two
                       // may be one array.
                       Backend<Space>::scan_leaves(name, space, n, reducer, term, pass, store);
                     };

/// A term that loads and then gathers or branches can offer the two steps apart, so that a back end
/// has many loads in flight. In a segment, it also has `idle()`: a fetch that is harmless to
/// follow.
template <class Term>
concept Indirect = requires(const Term term, std::int64_t i) { term.follow(term.fetch(i)); };

/// Reads data that won't be needed again, and leaves the cache to data that will.
template <class T>
WEFT_HOST_DEVICE T read_once(const T* data) {
#ifdef __CUDA_ARCH__
  if constexpr (ComplexValue<T>) {
    const auto* parts = reinterpret_cast<const RealOf<T>*>(data);
    return {__ldcs(parts), __ldcs(parts + 1)};
  } else {
    return __ldcs(data);
  }
#else
  return *data;
#endif
}

/// The `finish` that writes a reduction's result to memory.
template <class T>
struct StoreTo {
  T* result;
  WEFT_HOST_DEVICE void operator()(const T& value) const { *result = value; }
};

/// The `term` that is always the same.
template <class T>
struct Constant {
  T value;
  WEFT_HOST_DEVICE T operator()(std::int64_t /*i*/) const { return value; }
};

/// The `term` that reads a view or a pointer.
template <class View>
struct ReadFrom {
  View view;
  WEFT_HOST_DEVICE auto operator()(std::int64_t i) const { return view[i]; }
};
template <class View>
ReadFrom(View) -> ReadFrom<View>;

/// The `store` that writes a view or a pointer.
template <class View>
struct WriteTo {
  View view;
  template <class T>
  WEFT_HOST_DEVICE void operator()(std::int64_t i, const T& value) const {
    view[i] = value;
  }
};
template <class View>
WriteTo(View) -> WriteTo<View>;

/// `for_each`, for a body that is worth a host thread from `grain` indices on.
template <class Space, class Body>
void for_each_grain([[maybe_unused]] const char* name, Space space, std::int64_t n,
                    [[maybe_unused]] std::int64_t grain, const Body& body) {
  if constexpr (HostSpace<Space>) {
    Backend<Space>::for_ranges(space, n, grain, [&](std::int64_t begin, std::int64_t end) {
      const Body own = body;
      for (std::int64_t i = begin; i < end; ++i) own(i);
    });
  } else {
    Backend<Space>::for_each(name, space, n, body);
  }
}

/// out[i] = term(i)
template <class T, class Space, class Term>
void assign(const char* name, VectorView<T, Space> out, const Term& term) {
  Backend<Space>::template map<T>(name, out.space(), out.size(), term, WriteTo{out});
}

}  // namespace weft::detail
