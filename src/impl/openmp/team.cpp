#include <omp.h>

#include <exception>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>
#include <weft/impl/openmp/backend.hpp>
#include <weft/space/openmp.hpp>

namespace weft {

OpenMP::OpenMP(int threads) : threads_(threads) {
  if (threads < 1) detail::fail<ArgumentError>("OpenMP: ", threads, " threads; the least is 1");
}

int OpenMP::threads() const noexcept {
  const bool would_nest_too_deep = omp_get_active_level() >= omp_get_max_active_levels();
  if (would_nest_too_deep) return 1;
  return threads_ > 0 ? threads_ : omp_get_max_threads();
}

void detail::openmp::run(OpenMP space, int tasks, FunctionRef<void(int)> task) {
  if (tasks == 1) {
    task(0);
    return;
  }
  std::exception_ptr error;
  int failed = tasks;
// The team keeps its size for fewer tasks, as GCC's runtime ends the threads that a region omits.
#pragma omp parallel for num_threads(space.threads()) schedule(static, 1)
  for (int t = 0; t < tasks; ++t) {
    try {
      task(t);
    } catch (...) {
#pragma omp critical(weft_error)
      if (t < failed) {
        failed = t;
        error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace weft
