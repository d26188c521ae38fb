#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/primitives/for_each.cuh>
#include <weft/impl/cuda/primitives/reduce.cuh>
#include <weft/impl/cuda/primitives/reduce_segments.cuh>
#include <weft/impl/cuda/primitives/scan.cuh>
#include <weft/impl/cuda/runtime/operation.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/cuda.hpp>

namespace weft::detail {

template <>
struct Backend<Cuda> : DeviceBackend<Cuda> {
  static void copy_bytes(Cuda space, const void* from, void* to, std::size_t bytes) {
    Memory<Cuda>::copy(space, from, to, bytes);
  }

  template <class Body>
  static void for_each(const char* name, Cuda space, std::int64_t n, Body body,
                       std::int64_t /*grain*/ = 1) {
    if (n > 0) gpu::for_each({name, space}, n, body);
  }

  template <class V, class Term, class Store>
  static void map(const char* name, Cuda space, std::int64_t n, Term term, Store store) {
    if (n > 0) gpu::map<V>({name, space}, n, term, store);
  }

  template <Reducer R, class Term, class Finish>
  static void reduce(const char* name, Cuda space, std::int64_t n, R reducer, Term term,
                     Finish finish) {
    gpu::reduce({name, space}, n, reducer, term, finish);
  }

  template <Segments S, Reducer R, class Term, class Store>
  static void reduce_segments(const char* name, Cuda space, S segments, R reducer, Term term,
                              Store store) {
    if (segments.count > 0) gpu::reduce_segments({name, space}, segments, reducer, term, store);
  }

  template <Reducer R, class Term, class V, class Store>
  static void scan_leaves(const char* name, Cuda space, std::int64_t n, R reducer, Term term,
                          ScanPass<V> pass, Store store) {
    if (n > 0) gpu::scan_leaves({name, space}, n, reducer, term, pass, store);
  }
};

static_assert(HasBackend<Cuda>);

}  // namespace weft::detail
