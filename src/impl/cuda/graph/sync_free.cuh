// Synchronisation-free scheduling (Liu et al., 2016): in one kernel, each row spins until the rows
// that it depends on are done. Blocks take their rows in the order in which they start, and a row
// waits only for rows before it, so there is no deadlock. A warp's rows are all of one level.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/space/atomics.hpp>

namespace weft::detail::gpu {

inline constexpr int wave_threads = 128;
inline constexpr int wave_warps = wave_threads / warp_size;

/// Delays each round of a launch's first blocks, one to a multiprocessor, behind the round
/// before. Otherwise the blocks that fill a multiprocessor would draw consecutive tickets, as
/// would those that replace them. A level would then run on a few multiprocessors, and a solve
/// take 1.5 times as long.
__device__ inline void stagger_first_wave() {
  constexpr unsigned most_rounds = 16;
  constexpr long long round_cycles = 300;  // more gains 1% with many levels, and loses 5% with few
  unsigned multiprocessors = 0;
  asm("mov.u32 %0, %%nsmid;" : "=r"(multiprocessors));
  if (blockIdx.x >= most_rounds * multiprocessors) return;
  const long long due = clock64() + blockIdx.x / multiprocessors * round_cycles;
  while (clock64() < due) {
  }
}

/// How many blocks of the grid started before this one: CUDA doesn't promise that it is
/// `blockIdx.x`. The last block leaves the ticket at zero. The whole block must call.
__device__ inline std::int64_t start_order(unsigned* ticket) {
  __shared__ unsigned order;
  if (thread_rank() == 0) {
    stagger_first_wave();
    order = atomicInc(ticket, gridDim.x - 1);
  }
  __syncthreads();
  return order;
}

// Relaxed atomic accesses, for which nvcc has built-ins only from 12.8 on.
__device__ inline void store_relaxed(unsigned* to, unsigned word) {
  asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(to), "r"(word));
}
__device__ inline void store_relaxed(unsigned long long* to, unsigned long long word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(to), "l"(word));
}
__device__ inline unsigned load_relaxed(const unsigned* from) {
  unsigned word = 0;
  asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(from));
  return word;
}
__device__ inline unsigned long long load_relaxed(const unsigned long long* from) {
  unsigned long long word = 0;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(from));
  return word;
}

/// An output that other threads spin on. It starts as a sentinel with all bits set, which is a
/// NaN or -1, and is ready once it differs. A result with the sentinel's bits is stored with one
/// bit cleared.
template <class T>
struct PolledValue {
  using Word = AtomicBits<RealOf<T>>;
  static constexpr int size = ComplexValue<T> ? 2 : 1;
  static constexpr Word pending = ~Word{0};
  Word words[size];

  __device__ void publish(T value) {
    const auto own = bits_as<PolledValue>(value);
#pragma unroll
    for (int i = 0; i < size; ++i)
      store_relaxed(words + i, own.words[i] == pending ? pending - 1 : own.words[i]);
  }
  [[nodiscard]] __device__ PolledValue poll() {
    PolledValue seen;
#pragma unroll
    for (int i = 0; i < size; ++i) seen.words[i] = load_relaxed(words + i);
    return seen;
  }
  [[nodiscard]] __device__ bool is_ready() const {
    return words[0] != pending && words[size - 1] != pending;
  }
  [[nodiscard]] __device__ T get() const {
    T value;
    memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }
  __device__ T wait(unsigned sleep_ns = 0) {
    for (;; __nanosleep(sleep_ns)) {
      if (const PolledValue seen = poll(); seen.is_ready()) return seen.get();
    }
  }
};

/// Queues the fill of `n` values with the sentinel.
template <class T>
PolledValue<T>* make_pending(const Operation& op, void* memory, std::int64_t n) {
  op.queued(cudaMemsetAsync(memory, 0xff, static_cast<std::size_t>(n) * sizeof(T), op.stream()));
  return static_cast<PolledValue<T>*>(memory);
}

}  // namespace weft::detail::gpu
