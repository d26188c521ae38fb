// The OpenMP back end. Each thread runs the serial loops on a range of its own.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <weft/detail/function_ref.hpp>
#include <weft/detail/search.hpp>
#include <weft/impl/serial/primitives/host_backend.hpp>
#include <weft/impl/serial/primitives/loops.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/openmp.hpp>

namespace weft::detail {

namespace openmp {

/// Runs `task(0)` to `task(tasks - 1)`, each on its own thread if enough cores are free. Rethrows
/// the exception of the lowest task that threw. Every loop goes through here, so users' files need
/// no OpenMP flag.
void run(OpenMP space, int tasks, FunctionRef<void(int)> task);

/// How many of this thread's workers are backing off, because other work needs their cores.
[[nodiscard]] int resting_threads();

// Waking a thread costs about as much as this many multiply-adds on data in cache.
inline constexpr std::int64_t light_grain = 4096;

inline int tasks_for(OpenMP space, std::int64_t work, std::int64_t grain) {
  return static_cast<int>(std::clamp<std::int64_t>(work / grain, 1, space.threads()));
}

/// Where share `task` of `tasks` equal ones begins.
inline std::int64_t share(std::int64_t n, int task, int tasks) {
  return n / tasks * task + std::min<std::int64_t>(n % tasks, task);
}

/// The segment in which `work` falls, or `segments.count` if it falls past them.
template <Segments S>
std::int64_t segment_at(const S& segments, std::int64_t work) {
  return partition_point(segments.count,
                         [&](std::int64_t s) { return work_before(segments, s + 1) > work; });
}

}  // namespace openmp

template <>
struct Backend<OpenMP> : HostBackend<OpenMP> {
  static int threads(OpenMP space) { return space.threads(); }
  static int available_threads(OpenMP space) {
    return std::max(1, space.threads() - openmp::resting_threads());
  }

  template <class Body>
  static void for_ranges(OpenMP space, std::int64_t n, std::int64_t grain, const Body& body) {
    if (n == 0) return;
    const int tasks = openmp::tasks_for(space, n, grain);
    openmp::run(space, tasks, [&](int task) {
      body(openmp::share(n, task, tasks), openmp::share(n, task + 1, tasks));
    });
  }

  static void copy_bytes(OpenMP space, const void* from, void* to, std::size_t bytes) {
    for_ranges(space, static_cast<std::int64_t>(bytes), 16 * openmp::light_grain,
               [=](std::int64_t begin, std::int64_t end) {
                 std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                             static_cast<std::size_t>(end - begin));
               });
  }

  template <class Body>
  static void for_each(const char* /*name*/, OpenMP space, std::int64_t n, Body body,
                       std::int64_t grain = 1) {
    for_ranges(space, n, grain, [&](std::int64_t begin, std::int64_t end) {
      Body own = body;
      for (std::int64_t i = begin; i < end; ++i) own(i);
    });
  }

  template <class V, class Term, class Store>
  static void map(const char* /*name*/, OpenMP space, std::int64_t n, Term term, Store store) {
    for_ranges(space, n, openmp::light_grain,
               [&](std::int64_t begin, std::int64_t end) { serial::map(begin, end, term, store); });
  }

  template <Reducer R, class Term, class Finish>
  static void reduce(const char* /*name*/, OpenMP space, std::int64_t n, R reducer, Term term,
                     Finish finish) {
    finish(reduce_range(space, 0, n, reducer, term));
  }

  template <Segments S, Reducer R, class Term, class Store>
  static void reduce_segments(const char* /*name*/, OpenMP space, S segments, R reducer, Term term,
                              Store store) {
    const std::int64_t work = total_work(segments);
    const int tasks = openmp::tasks_for(space, work, openmp::light_grain);
    const auto first_of = [&](int task) {
      return task == 0 ? 0 : openmp::segment_at(segments, openmp::share(work, task, tasks));
    };
    // Only a task's first segment can outgrow its share. One that would keep the other threads
    // waiting is left out, and then reduced by all of them.
    const std::int64_t huge = std::max(work / tasks / 8, openmp::light_grain * tasks);
    const auto starts_huge = [&](std::int64_t first, std::int64_t end) {
      return first < end && segments.start(first + 1) - segments.start(first) > huge;
    };

    openmp::run(space, tasks, [&](int task) {
      const std::int64_t first = first_of(task);
      const std::int64_t end = first_of(task + 1);
      serial::reduce_segments(first + starts_huge(first, end), end, segments, reducer, term, store);
    });
    for (std::int64_t task = 0, first = 0, end = 0; task < tasks; ++task, first = end) {
      end = first_of(static_cast<int>(task) + 1);
      if (!starts_huge(first, end)) continue;
      store(first,
            reduce_range(space, segments.start(first), segments.start(first + 1), reducer, term));
    }
  }

  template <Reducer R, class Term, class V, class Store>
  static void scan_leaves(const char* /*name*/, OpenMP space, std::int64_t n, R reducer, Term term,
                          ScanPass<V> pass, Store store) {
    for_ranges(space, div_up(n, leaf_size), openmp::light_grain / leaf_size,
               [&](std::int64_t begin, std::int64_t end) {
                 serial::scan_leaves(begin, end, n, reducer, term, pass, store);
               });
  }

 private:
  template <Reducer R, class Term>
  static typename R::value_type reduce_range(OpenMP space, std::int64_t begin, std::int64_t end,
                                             const R& reducer, const Term& term) {
    using V = typename R::value_type;
    const int tasks = openmp::tasks_for(space, end - begin, openmp::light_grain);
    if (tasks == 1) return serial::reduce(begin, end, reducer, term);

    // A subtree's size is a power of two, so an even split needs many subtrees for each thread.
    // Their results stay on the stack.
    constexpr std::int64_t most = std::clamp<std::int64_t>(32768 / sizeof(V), 16, 2048);
    const std::int64_t wanted = std::min(most, std::int64_t{64} * tasks);
    const std::int64_t span =
        leaf_size * ceil_power_of_two(div_up(end - begin, leaf_size * wanted));
    const std::int64_t spans = div_up(end - begin, span);
    std::array<Slot<V>, most> storage;
    Slot<V>* results = storage.data();
    openmp::run(space, tasks, [&](int task) {
      const std::int64_t last = openmp::share(spans, task + 1, tasks);
      for (std::int64_t s = openmp::share(spans, task, tasks); s < last; ++s) {
        const std::int64_t first = begin + s * span;
        results[s].value = serial::leaves(first, std::min(end, first + span), reducer, term);
      }
    });
    return serial::tree(0, spans, reducer, [&](std::int64_t s) { return results[s].value; });
  }
};

static_assert(HasBackend<OpenMP>);

}  // namespace weft::detail
