#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <weft/impl/serial/primitives/host_backend.hpp>
#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/serial.hpp>

namespace weft::detail {

template <>
struct Backend<Serial> : HostBackend<Serial> {
  static int threads(Serial /*space*/) { return 1; }
  static int available_threads(Serial /*space*/) { return 1; }

  template <class Body>
  static void for_ranges(Serial /*space*/, std::int64_t n, std::int64_t /*grain*/,
                         const Body& body) {
    if (n > 0) body(std::int64_t{0}, n);
  }

  static void copy_bytes(Serial /*space*/, const void* from, void* to, std::size_t bytes) {
    std::memcpy(to, from, bytes);
  }

  template <class Body>
  static void for_each(const char* /*name*/, Serial /*space*/, std::int64_t n, Body body,
                       std::int64_t /*grain*/ = 1) {
    for (std::int64_t i = 0; i < n; ++i) body(i);
  }

  template <class V, class Term, class Store>
  static void map(const char* /*name*/, Serial /*space*/, std::int64_t n, Term term, Store store) {
    serial::map(0, n, term, store);
  }

  template <Reducer R, class Term, class Finish>
  static void reduce(const char* /*name*/, Serial /*space*/, std::int64_t n, R reducer, Term term,
                     Finish finish) {
    finish(serial::reduce(0, n, reducer, term));
  }

  template <Segments S, Reducer R, class Term, class Store>
  static void reduce_segments(const char* /*name*/, Serial /*space*/, S segments, R reducer,
                              Term term, Store store) {
    serial::reduce_segments(0, segments.count, segments, reducer, term, store);
  }

  template <Reducer R, class Term, class V, class Store>
  static void scan_leaves(const char* /*name*/, Serial /*space*/, std::int64_t n, R reducer,
                          Term term, ScanPass<V> pass, Store store) {
    serial::scan_leaves(0, div_up(n, leaf_size), n, reducer, term, pass, store);
  }
};

static_assert(HasBackend<Serial>);

}  // namespace weft::detail
