#pragma once

#include <cstdint>

#include <weft/primitives/backend.hpp>
#include <weft/primitives/box.hpp>

namespace weft::detail {

/// The base of Serial's and OpenMP's back ends. For the host's kernels, each of them also has:
///
///   threads(space)                     the most threads that a call would use
///   available_threads(space)           those of them that have a core at present
///   for_ranges(space, n, grain, body)  `body(begin, end)` over ranges that cover `[0, n)`;
///                                      a range of `grain` indices is worth a thread
template <class Space>
struct HostBackend {
  static constexpr bool is_synchronous = true;

  template <int Rank, class Body>
  static void for_each_in_box(const char* /*name*/, Space space, Indices<Rank> extents,
                              std::int64_t grain, Body body) {
    Backend<Space>::for_ranges(
        space, volume(extents), grain, [&](std::int64_t position, std::int64_t end) {
          const Body own = body;
          while (position < end) {
            Indices<Rank> index = unflatten<std::uint64_t>(position, extents);
            std::int64_t& last = index[Rank - 1];
            const std::int64_t stop = min(extents[Rank - 1], last + (end - position));
            position += stop - last;
            for (; last < stop; ++last) own(index);
          }
        });
  }
};

}  // namespace weft::detail
