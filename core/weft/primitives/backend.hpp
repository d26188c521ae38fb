// What a back end supplies. Every operation is written once, over these primitives and those of
// index_primitives.hpp. Where a back end can beat the generic form, it overrides that in the
// module's kernels, such as `DenseKernels<Space>`.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <weft/macros.hpp>
#include <weft/primitives/box.hpp>
#include <weft/primitives/order.hpp>
#include <weft/primitives/reducers.hpp>
#include <weft/primitives/segments.hpp>
#include <weft/space/space.hpp>

namespace weft::detail {

template <class Space>
struct Backend;

/// The primitives take three kinds of functor: `term(i)` computes the value at index `i`,
/// `store(i, value)` writes one output, and `finish(value)` takes a reduction's result. Functors
/// are copied, and run on the space. `name` labels the work in errors and profiles.
template <class Space>
concept HasBackend = ExecutionSpace<Space> &&
                     requires(const char* name, Space space, std::int64_t n, std::size_t bytes,
                              std::int64_t grain, Indices<2> extents, void (*visit)(Indices<2>),
                              void* memory, void (*body)(std::int64_t), int (*term)(std::int64_t),
                              void (*finish)(int), void (*store)(std::int64_t, int),
                              Sum<int> reducer, AnySegments segments, ScanPass<int> pass) {
                       Memory<Space>::deallocate(space, Memory<Space>::allocate(space, bytes));
                       Backend<Space>::copy_bytes(space, memory, memory, bytes);

                       // Whether a call's work is done, and the host can read it, on return.
                       { Backend<Space>::is_synchronous } -> std::convertible_to<bool>;
                       // body(i) for each i below n. `grain`, by default 1, is the fewest indices
                       // that are worth waking a host thread for.
                       Backend<Space>::for_each(name, space, n, body);
                       Backend<Space>::for_each(name, space, n, body, grain);
                       // visit(index) for each index of a box, with the last axis fastest.
                       Backend<Space>::for_each_in_box(name, space, extents, grain, visit);
                       // store(i, term(i)) for each i, with values of the given type. The work for
                       // one i is light, and touches nothing that another writes, so a back end may
                       // evaluate several terms before it stores any.
                       Backend<Space>::template map<int>(name, space, n, term, store);
                       // finish(reduction of all terms), in the order of order.hpp. Each term is
                       // evaluated exactly once, and all of them before finish runs. A term returns
                       // a `TermOf<Reducer>`.
                       Backend<Space>::reduce(name, space, n, reducer, term, finish);
                       // store(s, reduction of the terms in segment s), each in that same order.
                       Backend<Space>::reduce_segments(name, space, segments, reducer, term, store);
                       // Scans each leaf on its own. It evaluates term(i) before store(i, ...), so
                       // the scan may be in place.
                       Backend<Space>::scan_leaves(name, space, n, reducer, term, pass, store);
                     };

/// A term in two phases: `fetch(i)` does the first loads, and `follow(fetched)` the gather or
/// branch that depends on them. A back end can then keep many loads in flight. For
/// `reduce_segments` the term also needs `idle()`, a dummy result of `fetch` that is safe
/// to follow.
template <class Term>
concept TwoPhaseTerm = requires(const Term term, std::int64_t i) { term.follow(term.fetch(i)); };

/// A streaming load, for data that is read only once. It leaves the cache to data that is reused.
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

/// out[i] = term(i)
template <class View, class Term>
void assign(const char* name, View out, const Term& term) {
  Backend<typename View::space_type>::template map<typename View::element_type>(
      name, out.space(), out.size(), term, WriteTo{out});
}

/// The base of a GPU-like back end: its work is queued, and each index gets a thread of its own.
template <class Space>
struct DeviceBackend {
  static constexpr bool is_synchronous = false;

  template <int Rank, class Body>
  static void for_each_in_box(const char* name, Space space, Indices<Rank> extents,
                              std::int64_t /*grain*/, Body body) {
    const std::int64_t count = volume(extents);
    const bool fits_32_bits = count < (std::int64_t{1} << 32);
    Backend<Space>::for_each(name, space, count,
                             VisitFlattened<Rank, Body>{extents, fits_32_bits, body});
  }
};

}  // namespace weft::detail
