#include "parallel.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include <weft/space/openmp.hpp>

#if WEFT_HAS_OPENMP
#include <omp.h>
#include <sched.h>
#endif

namespace weft::detail::io {
namespace {

/// The processors that OpenMP's threads may use. Under OMP_PROC_BIND the caller is bound to one of
/// them, and a thread that it starts would inherit that.
class Places {
#if WEFT_HAS_OPENMP && defined(__linux__)
 public:
  Places() {
    for (int place = 0; place < omp_get_num_places(); ++place) {
      std::vector<int> ids(static_cast<std::size_t>(omp_get_place_num_procs(place)));
      omp_get_place_proc_ids(place, ids.data());
      for (const int id : ids) CPU_SET(static_cast<std::size_t>(id), &processors_);
    }
  }
  void enter() const {
    if (CPU_COUNT(&processors_) > 0) sched_setaffinity(0, sizeof(processors_), &processors_);
  }

 private:
  cpu_set_t processors_{};
#else
 public:
  void enter() const {}
#endif
};

}  // namespace

int thread_count() {
#if WEFT_HAS_OPENMP
  // One thread reads the file, and can't feed more than this many.
  constexpr int most = 32;
  return std::min({OpenMP().threads(), omp_get_thread_limit(), most});
#else
  return 1;
#endif
}

void for_ranges(std::int64_t n, std::int64_t grain,
                FunctionRef<void(std::int64_t, std::int64_t)> body) {
  const std::int64_t ranges = std::min<std::int64_t>(n / grain, thread_count());
  if (ranges <= 1) return body(0, n);

  std::vector<std::exception_ptr> errors(static_cast<std::size_t>(ranges));
  const auto start_of = [&](std::int64_t i) { return n / ranges * i + std::min(i, n % ranges); };
  const auto run = [&](std::int64_t i) {
    try {
      body(start_of(i), start_of(i + 1));
    } catch (...) {
      errors[static_cast<std::size_t>(i)] = std::current_exception();
    }
  };

  const Places places;
  std::vector<std::jthread> workers;
  std::int64_t next = 1;
  try {
    for (; next < ranges; ++next) {
      workers.emplace_back([&, next] {
        places.enter();
        run(next);
      });
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // The system has no more threads to give, so the caller takes the remaining ranges.
  }
  run(0);
  for (; next < ranges; ++next) run(next);
  workers.clear();

  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace weft::detail::io
