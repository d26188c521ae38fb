#include <weft/impl/serial/dense/blas_gate.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace weft::detail::serial {
namespace {

template <class Function>
Function* find(void* library, const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(library, symbol));
}

}  // namespace

BlasGate::BlasGate(void* library) {
  // Only a threaded OpenBLAS reports MAX_THREADS, and it has buffers for that many callers.
  constexpr std::string_view key = "MAX_THREADS=";
  auto* configuration = find<const char*()>(library, "openblas_get_config");
  const std::string_view text = configuration == nullptr ? "" : configuration();
  const std::size_t place = text.find(key);
  if (place == std::string_view::npos) return;
  width_ = std::max(1, static_cast<int>(std::strtol(&text[place] + key.size(), nullptr, 10)));

  constexpr int built_on_openmp = 2;
  if (find<int()>(library, "openblas_get_parallel")() == built_on_openmp) {
    of_caller_ = {find<int()>(library, "omp_get_max_threads"),
                  find<void(int)>(library, "omp_set_num_threads")};
  } else {
    of_process_ = {find<int()>(library, "openblas_get_num_threads"),
                   find<void(int)>(library, "openblas_set_num_threads")};
  }
}

int BlasGate::ThreadCount::exchange(int threads) const {
  if (set == nullptr) return threads;
  const int before = get();
  if (before != threads) set(threads);
  return before;
}

void BlasGate::close() {
  queue_.lock();
  std::unique_lock lock(mutex_);
  left_.wait(lock, [&] { return inside_ == 0; });
}

void BlasGate::open() { queue_.unlock(); }

BlasGate::Pass::Pass(BlasGate& gate, int threads)
    : gate_(gate), own_threads_(gate.of_caller_.exchange(threads)), first_in_line_(gate.queue_) {
  std::unique_lock lock(gate.mutex_);
  gate.left_.wait(lock, [&] { return gate.inside_ < (threads == 1 ? gate.width_ : 1); });
  if (gate.inside_++ == 0) gate.process_threads_ = gate.of_process_.exchange(threads);
  if (threads == 1) first_in_line_.unlock();
}

BlasGate::Pass::~Pass() {
  gate_.of_caller_.exchange(own_threads_);
  const std::lock_guard lock(gate_.mutex_);
  if (--gate_.inside_ == 0) gate_.of_process_.exchange(gate_.process_threads_);
  gate_.left_.notify_one();
}

}  // namespace weft::detail::serial
