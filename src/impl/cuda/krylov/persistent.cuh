// A persistent kernel that runs many steps of a method in one cooperative launch, for systems so
// small that launches would take most of their time. Each thread keeps one row of A in shared
// memory, and each block its own copy of the scalars. Only a product needs a grid-wide barrier.
#pragma once

#include <cooperative_groups.h>

#include <cstddef>
#include <cstdint>

#include <weft/detail/small_array.hpp>
#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/cuda/tuned/walk.cuh>
#include <weft/impl/generic/krylov/launcher.hpp>
#include <weft/space/device.hpp>

namespace weft::detail::gpu {

template <class T>
inline constexpr int persistent_threads = sizeof(T) <= 8 ? 1024 : 512;

inline constexpr int blocks_per_lane = 4;
inline constexpr int max_persistent_blocks = blocks_per_lane * warp_size;

/// Global memory through which the blocks exchange their partial sums. Each 64-bit word has 32 bits
/// of a sum and the number of the round, so a reader needs no fence and no barrier.
template <class T>
struct SumExchange {
  static constexpr int room = div_up(3 * sizeof(T), 8);
  ulonglong2 pairs[room][blocks_per_lane][warp_size];

  __device__ ulonglong2* pair(int i, int block) {
    return &pairs[i][block % blocks_per_lane][block / blocks_per_lane];
  }

  __device__ void clear(int block) {
    for (int i = 0; i < room; ++i) *pair(i, block) = {};
  }

  template <class V>
  __device__ void post(int block, const V& sums, unsigned round) {
    unsigned halves[2 * room]{};
    memcpy(halves, &sums, sizeof(V));
    const auto word = [&](int i) {
      return static_cast<unsigned long long>(round) << 32 | halves[i];
    };
#pragma unroll
    for (int i = 0; i < div_up(sizeof(V), 8); ++i) {
      asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};"
                   :
                   : "l"(pair(i, block)), "l"(word(2 * i)), "l"(word(2 * i + 1)));
    }
  }

  /// Reads a block's sums, and returns false if those of this round haven't all arrived.
  template <class V>
  __device__ bool read(int block, V& sums, unsigned round) {
    unsigned halves[2 * room];
    bool is_ready = true;
#pragma unroll
    for (int i = 0; i < div_up(sizeof(V), 8); ++i) {
      unsigned long long low = 0, high = 0;
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(low), "=l"(high)
                   : "l"(pair(i, block)));
      halves[2 * i] = static_cast<unsigned>(low);
      halves[2 * i + 1] = static_cast<unsigned>(high);
      is_ready &= low >> 32 == round && high >> 32 == round;
    }
    memcpy(static_cast<void*>(&sums), halves, sizeof(V));
    return is_ready;
  }
};

// A warp's rows are four lanes of a leaf (see primitives/order.hpp). That is a subtree of the sum,
// so a leaf of long rows can be spread over as many as eight multiprocessors.
inline constexpr int warp_lanes = warp_size / lane_steps;

__device__ inline int persistent_row() {
  const auto thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  return thread / leaf_size * leaf_size + lane_rank() / warp_lanes * lanes +
         thread % leaf_size / warp_size * warp_lanes + lane_rank() % warp_lanes;
}

/// A thread's row of A, in shared memory.
template <class T>
struct SharedMemoryRow {
  T* values = nullptr;
  int* columns = nullptr;
  int length = 0;

  /// Copies `row` into the block's shared memory, which holds `room` entries. Returns false if the
  /// row is too long, or the memory is full.
  __device__ bool load(const RawRows<T>& A, int row, void* shared, int room, int* used) {
    const sliced::Pattern& pattern = A.slices.erased.pattern;
    const bool is_stencil = A.stencil.erased.values != nullptr;
    int seat = row / sliced::window_rows * sliced::window_rows;
    if (A.offsets != nullptr) {
      length = A.offsets[row + 1] - A.offsets[row];
    } else if (is_stencil) {
      length = A.stencil.erased.pattern.diagonals;  // at most
    } else {
      const int window = seat;
#pragma unroll 8
      for (int i = window; i < window + sliced::window_rows; ++i) {
        if (pattern.lane_rows[i].place == row - window) seat = i;
      }
      length = pattern.lane_rows[seat].length();
    }
    if (length < 0 || length > short_length) return false;
    // An odd distance between rows avoids bank conflicts.
    const int first = atomicAdd(used, length | 1);
    if (first + length > room) return false;
    values = static_cast<T*>(shared) + first;
    columns = reinterpret_cast<int*>(static_cast<T*>(shared) + room) + first;

    if (A.offsets != nullptr) {
      const int from = A.offsets[row];
#pragma unroll 8
      for (int k = 0; k < length; ++k) {
        values[k] = A.values[from + k];  // a caller's may be too loosely aligned for `read_only`
        columns[k] = read_only<false>(A.columns + from + k);
      }
      return true;
    }
    if (is_stencil) {
      const auto keep = [&](std::int64_t column, T value) {
        values[length] = value;
        columns[length++] = static_cast<int>(column);
      };
      const auto& [diagonals, stored] = A.stencil.erased;
      length = 0;
      A.stencil.single
          ? stencil::walk_row(diagonals, static_cast<const Single<T>*>(stored), row, keep)
          : stencil::walk_row(diagonals, static_cast<const T*>(stored), row, keep);
      return true;
    }
    const sliced::Header header = pattern.headers[seat / lanes];
    sliced::walk_lane(pattern, header, seat / lanes, seat % lanes, [&](int k, int code, int value) {
      const std::int64_t at = header.values + value;
      values[k] = A.slices.single ? T(static_cast<const Single<T>*>(A.slices.erased.values)[at])
                                  : static_cast<const T*>(A.slices.erased.values)[at];
      columns[k] = static_cast<int>(pattern.column(header, seat % lanes, code));
    });
    return true;
  }

  __device__ T times(const T* x) const {
    constexpr int batch = sizeof(T) <= 8 ? 16 : 8;
    T sum{};
    int done = 0;
#pragma unroll 1
    for (; length - done > batch / 2; done += batch) add_batch<batch>(sum, done, x);
    if (done < length) add_batch<batch / 2>(sum, done, x);
    return sum;
  }

 private:
  template <int Batch>
  __device__ void add_batch(T& sum, int first, const T* x) const {
    T gathered[Batch];
#pragma unroll
    for (int k = 0; k < Batch; ++k) gathered[k] = x[columns[min(first + k, length - 1)]];
    __syncwarp(__activemask());  // or ptxas moves each load down to its use
#pragma unroll
    for (int k = 0; k < Batch; ++k) {
      const T term = mul(values[min(first + k, length - 1)], gathered[k]);
      if (first + k < length) sum = add(sum, term);
    }
  }
};

/// The `Run` that a method's `step` gets in the persistent kernel, as it gets a `Launcher` on the
/// host. The whole grid must make each call.
template <class T, class Scalars>
struct PersistentRunner {
  static constexpr bool calls_preconditioners = false;

  int row;
  bool has_row;
  SharedMemoryRow<T> kept;
  Scalars& scalars;
  SumExchange<T>* exchanges;  // two, as one may be read while the other is written
  unsigned round = 0;

  __device__ void precondition(const T* /*r*/, T* /*z*/) const {}

  template <Pass P>
  __device__ void multiply(const T* x, T* y, const P& pass) {
    if (scalars.progress.stopped) return;
    cooperative_groups::this_grid().sync();
    if (has_row) y[row] = kept.times(x);
    update(pass);
  }

  template <Pass P>
  __device__ void update(const P& pass) {
    if (scalars.progress.stopped) return;
    if constexpr (SummingPass<P>) {
      using V = typename P::Sums;
      const V sum = join(has_row ? pass.update(scalars, row, pass.load(row)) : V{});
      if (thread_rank() == 0) pass.conclude(scalars, sum);
      __syncthreads();
    } else if (has_row) {
      pass.update(scalars, row, pass.load(row));
    }
  }

  /// The sum of all threads' terms, in each block's thread 0. No sum is ever -0, so the +0 of a
  /// thread that has no row changes no bit.
  template <class V>
  __device__ V join(const V& term) {
    static_assert(sizeof(V) <= 3 * sizeof(T));
    __shared__ Packed<V> warp_sums[warp_size];
    const Sum<V> plus;
    V sum{};
#pragma unroll
    for (int step = 0; step < lane_steps; ++step) {
      sum = plus(sum, from_lane(term, step * warp_lanes + lane_rank() % warp_lanes));
    }
    sum = plus(sum, from_lane(sum, lane_rank() ^ 1));
    sum = plus(sum, from_lane(sum, lane_rank() ^ 2));
    if (lane_rank() == 0) warp_sums[warp_rank()] = Packed<V>::of(sum);
    __syncthreads();

    ++round;
    if (warp_rank() > 0) return sum;
    const auto blocks = static_cast<int>(gridDim.x),
               warps = static_cast<int>(blockDim.x) / warp_size;
    SumExchange<T>& exchange = exchanges[round % 2];
    sum = join_lanes(warp_sums[min(lane_rank(), warps - 1)].get(), warps, plus);
    if (lane_rank() == 0) exchange.post(static_cast<int>(blockIdx.x), sum, round);

    Slot<V> parts[blocks_per_lane];
    const int first = lane_rank() * blocks_per_lane;
    for (bool has_all = false; !__all_sync(whole_warp, has_all);) {
      has_all = true;
#pragma unroll
      for (int i = 0; i < blocks_per_lane; ++i)
        has_all &= exchange.read(min(first + i, blocks - 1), parts[i].value, round);
    }
    return join_lanes(join_registers(parts, blocks - first, plus), div_up(blocks, blocks_per_lane),
                      plus);
  }
};

template <class Method, class T>
__global__ void __launch_bounds__(persistent_threads<T>)
    persistent_kernel(Method method, const __grid_constant__ RawRows<T> A, int n, int room,
                      int steps, ControlBlock<T, typename Method::Scalars>* control,
                      SumExchange<T>* exchanges) {
  using Scalars = typename Method::Scalars;
  extern __shared__ int4 kept_rows[];
  __shared__ Packed<Scalars> storage;
  __shared__ int used;
  auto& scalars = reinterpret_cast<Scalars&>(storage);
  if (thread_rank() == 0) {
    used = 0;
    for (const int which : {0, 1}) exchanges[which].clear(static_cast<int>(blockIdx.x));
    scalars = control->scalars;
    if (blockIdx.x > 0) scalars.progress.estimates = nullptr;
  }
  __syncthreads();

  const int row = persistent_row();
  PersistentRunner<T, Scalars> run{row, row < n, {}, scalars, exchanges};
  const bool fits = !run.has_row || run.kept.load(A, row, kept_rows, room, &used);
  if (!fits) control->scalars.progress.declined = true;
  cooperative_groups::this_grid().sync();
  if (control->scalars.progress.declined) return;

#pragma unroll 1
  for (int step = 0; step < steps && !scalars.progress.stopped; ++step) method.step(run, step);
  if (blockIdx.x == 0 && thread_rank() == 0) control->scalars = scalars;
}

/// Queues the persistent kernel. Returns false if the system is too large, or doesn't suit it.
template <class Method, class T, class Scalars>
bool iterate_persistent(const Method& method, const Launcher<T, Cuda, Scalars>& launcher,
                        std::int64_t steps) {
  // A grid-wide barrier takes longer with more blocks, so each gets at least this many entries.
  constexpr std::int64_t least_block_entries = 512;
  constexpr std::int64_t entry_bytes = sizeof(T) + sizeof(int);
  constexpr std::int64_t static_bytes = 4096;

  const RawRows<T>& A = launcher.system.A.rows;
  const auto* M = launcher.system.M;
  const std::int64_t n = launcher.system.x.size();
  if (A.entries == 0 || n <= short_length || (M != nullptr && M->diagonal == nullptr)) return false;
  if (n > std::int64_t{max_persistent_blocks} * persistent_threads<T>) return false;

  // Occupancy at the largest block and shared memory bounds every launch of this kernel.
  const Operation op(launcher.op, launcher.space);
  const auto kernel = persistent_kernel<Method, T>;
  const std::int64_t most_bytes =
      properties(launcher.space.device()).shared_bytes_per_block_opt_in - static_bytes;
  allow_shared_bytes(op, kernel, static_cast<int>(most_bytes));
  const int most_blocks =
      min(resident_blocks(op, kernel, persistent_threads<T>, static_cast<std::size_t>(most_bytes)),
          max_persistent_blocks);

  const std::int64_t padded = div_up(n, leaf_size) * leaf_size;
  const std::int64_t fewest = div_up(padded, most_blocks);
  const auto filling = min(least_block_entries * n / A.entries, persistent_threads<T>);
  const std::int64_t threads = ceil_power_of_two(max(max(fewest, filling), warp_size));
  // Rows differ, so a block gets room for more than its share.
  const std::int64_t share = (A.entries + n) * threads / n;
  const std::int64_t room = min(3 * share + 1024, most_bytes / entry_bytes);
  if (threads > persistent_threads<T> || share > room) return false;

  Grid grid = grid_for(div_up(padded, threads), static_cast<int>(threads), most_blocks);
  grid.shared_bytes = static_cast<std::size_t>(room * entry_bytes);
  const ScratchArrays<SumExchange<T>> scratch(op, {2});
  return launch_cooperative(op, kernel, grid, method, A, static_cast<int>(n),
                            static_cast<int>(room), static_cast<int>(steps), launcher.control,
                            std::get<0>(scratch.arrays()));
}

}  // namespace weft::detail::gpu
