// Ways to wait for another thread. `std::atomic::wait` has no time limit, and yields before it
// sleeps, which on a shared core gives away a whole time slice.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <limits>

namespace weft::detail::openmp {

/// Tells the processor that this is a spin loop.
inline void cpu_relax() {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

template <class T>
concept FutexWord = sizeof(std::atomic<T>) == 4 && std::atomic<T>::is_always_lock_free;

/// Sleeps until `word` no longer holds `value`, and whoever changed it has called `futex_wake`.
template <FutexWord T>
void futex_wait(const std::atomic<T>& word, T value) {
  while (word.load() == value) syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr);
}

/// The same for at most `limit`. It may return early.
template <FutexWord T>
void futex_wait_for(const std::atomic<T>& word, T value, std::chrono::nanoseconds limit) {
  const auto whole = std::chrono::floor<std::chrono::seconds>(limit);
  const std::timespec timeout{whole.count(), (limit - whole).count()};
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, &timeout);
}

template <FutexWord T>
void futex_wake(const std::atomic<T>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, std::numeric_limits<int>::max());
}

}  // namespace weft::detail::openmp
