// Triangular solves and incomplete factorisations, each in one synchronisation-free kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/graph/kernels.cuh>
#include <weft/impl/cuda/primitives/join.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/generic/precond/kernels.hpp>
#include <weft/space/atomics.hpp>

namespace weft::detail {

namespace gpu {

struct Tasks {
  const Task* tasks;
  std::int64_t count;
  const std::int32_t* order;
  std::int64_t lead;  // how far ahead of the finished rows a warp may start to poll its inputs

  /// If thousands of warps polled all their inputs, they would slow the few whose turn it is. So a
  /// warp first waits for this one row, which is `lead` places before its own. It is -1 for none.
  [[nodiscard]] __device__ std::int64_t gate_of(Task task) const {
    return task.first >= lead ? order[task.first - lead] : -1;
  }
};
inline constexpr unsigned gate_sleep_ns = 100;  // between the polls of that row

inline Tasks tasks_of(const Schedule<Cuda>& schedule, std::int64_t levels_ahead) {
  return {schedule.tasks.data(), schedule.tasks.size(), schedule.order.data(),
          levels_ahead * div_up(schedule.order.size(), schedule.levels)};
}

/// `Substitute`, with a team of threads for each row. Each member takes consecutive entries, and
/// passes the running difference to the next, so the order of the arithmetic is that of one thread.
template <class T>
__global__ void __launch_bounds__(wave_threads)
    substitute_kernel(Substitute<T, Cuda> job, Tasks plan, PolledValue<T>* solved,
                      unsigned* ticket) {
  constexpr int items = entries_per_member;
  const std::int64_t warp = start_order(ticket) * wave_warps + warp_rank();
  if (warp >= plan.count) return;
  const TriangleView<T>& A = job.A;
  const Task task = plan.tasks[warp];
  const int team = 1 << task.team_bits, member = lane_rank() & (team - 1);
  const int slot = lane_rank() >> task.team_bits;
  const std::int32_t row = plan.order[task.first + min(slot, task.count - 1)];
  std::int64_t next = A.pattern.offsets[row] + member * items;
  const std::int64_t end = slot < task.count ? A.pattern.offsets[row + 1] : 0;
  const T pivot = A.diagonal != nullptr ? A.diagonal[row] : T{};
  T rest = job.b[row];

  for (std::int64_t gate = plan.gate_of(task); __any_sync(whole_warp, next < end);
       next += std::int64_t{team} * items) {
    const int count = static_cast<int>(min(end - next, items));
    std::int32_t columns[items]{};
    T terms[items]{};
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (i < count) columns[i] = A.pattern.columns[next + i], terms[i] = A.values[next + i];
    }
    const unsigned busy = __ballot_sync(whole_warp, count > 0);
    const int members = team == warp_size ? __popc(busy) : team;
    if (gate >= 0) solved[gate].wait(gate_sleep_ns);
    gate = -1;

    PolledValue<T> x[items];
#pragma unroll
    for (int i = 0; i < items; ++i) x[i] = {{i < count ? PolledValue<T>::pending : 0}};
    for (bool ready = false; !__all_sync(whole_warp, ready);) {
#pragma unroll
      for (int i = 0; i < items; ++i) {
        if (!x[i].is_ready()) x[i] = solved[columns[i]].poll();
      }
      ready = true;
#pragma unroll
      for (const auto& needed : x) ready &= needed.is_ready();
    }
    // Past the row's end a term is +0, which changes no bit of a difference.
#pragma unroll
    for (int i = 0; i < items; ++i) terms[i] = mul(terms[i], x[i].get());
    for (int turn = 0; turn < members; ++turn) {
#pragma unroll
      for (const T& term : terms) rest = sub(rest, term);
      if (team > 1) rest = from_lane(rest, lane_rank() - member + turn);
    }
  }
  if (member > 0 || slot >= task.count) return;
  if (A.diagonal != nullptr) rest = div(rest, pivot);
  solved[row].publish(rest);
  job.x[row] = rest;
}

/// The lanes of a warp that share a row in `Eliminate`. It polls for the values of
/// earlier rows.
template <class T>
struct Team {
  // Four updates share a trip to the L2 cache; more would cost too many registers.
  static constexpr int batch = 4;
  int rank;
  int size;
  PolledValue<T>* done;

  [[nodiscard]] __device__ unsigned members() const {
    return (whole_warp >> (warp_size - size)) << (lane_rank() - rank);
  }
  __device__ void sync() const { __syncwarp(members()); }

  /// Reads the values of the updates from `first` on. Returns the index of the first that any
  /// member must still wait for.
  __device__ int read(Update<T> (&updates)[batch], int first) const {
    PolledValue<T> pivots[batch]{}, entries[batch]{};
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      if (b < first || updates[b].target == 0) continue;
      pivots[b] = done[updates[b].pivot_at].poll();
      entries[b] = done[updates[b].pivot_at + updates[b].entry_at].poll();
    }
    int ready = batch;
#pragma unroll
    for (int b = batch - 1; b >= 0; --b) {
      if (!pivots[b].is_ready() || !entries[b].is_ready()) ready = b;
      updates[b].pivot = pivots[b].get();
      updates[b].entry = entries[b].get();
    }
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(members(), ready);
#else
    for (int gap = size / 2; gap > 0; gap /= 2)
      ready = min(ready, __shfl_xor_sync(members(), ready, gap));
    return ready;
#endif
  }
};

/// Brings both ends of a row into the L1 cache.
__device__ inline void prefetch_row(const std::int32_t* columns, std::int64_t begin,
                                    std::int64_t end) {
  for (const std::int64_t k : {begin, (begin + end) / 2, end - 1})
    asm volatile("prefetch.global.L1 [%0];" : : "l"(columns + k));
}

inline constexpr int eliminate_threads = entries_per_member * warp_size;

/// `Eliminate`, with a block for each task. A row thus gets a thread for each row that it depends
/// on, up to a warp. The row is kept in shared memory if it fits.
template <class T>
__global__ void __launch_bounds__(eliminate_threads)
    eliminate_kernel(Eliminate job, Tasks plan, T* source, PolledValue<T>* done, unsigned* ticket) {
  constexpr int room = 6;  // entries of shared memory for each thread
  __shared__ std::int32_t kept_columns[eliminate_threads * room];
  __shared__ Packed<T> kept_values[eliminate_threads * room];
  const Dependencies& A = job.A;
  const Task task = plan.tasks[start_order(ticket)];
  const int size = min(entries_per_member << task.team_bits, warp_size);
  const Team<T> team{thread_rank() % size, size, done};
  const int slot = thread_rank() / size;
  if (slot >= task.count) return;
  const std::int32_t row = plan.order[task.first + slot];
  const std::int64_t begin = A.offsets[row];
  const auto length = static_cast<int>(A.offsets[row + 1] - begin);

  const std::int32_t* columns = A.columns + begin;
  T* values = source + begin;
  if (length <= size * room) {
    auto* own = reinterpret_cast<T*>(kept_values) + slot * size * room;
    for (int k = team.rank; k < length; k += size) {
      const std::int32_t column = kept_columns[slot * size * room + k] = columns[k];
      own[k] = values[k];
      if (column < row) prefetch_row(A.columns, job.diagonal[column], A.offsets[column + 1]);
    }
    columns = kept_columns + std::ptrdiff_t{slot} * size * room;
    values = own;
  }
  if (const std::int64_t gate = plan.gate_of(task); gate >= 0)
    done[job.diagonal[gate]].wait(gate_sleep_ns);
  team.sync();
  job(row, columns, values, team);
  for (int k = team.rank; k < length; k += size) done[begin + k].publish(values[k]);
}

}  // namespace gpu

template <>
struct PrecondKernels<Cuda> {
  template <class T>
  static Vector<T, Cuda> eliminate(const char* name, const Eliminate& job,
                                   const Schedule<Cuda>& schedule, Vector<T, Cuda> values) {
    using namespace gpu;
    Vector<T, Cuda> done(values.space(), values.size(), uninitialized);
    const Operation op(name, values.space());
    // Longer rows start further ahead, to get through their updates from rows that are long done.
    const Tasks plan = tasks_of(schedule, 2 + values.size() / job.A.rows / 2);
    const Scratch scratch(op, 0, 1);
    launch(op, eliminate_kernel<T>, grid_for(plan.count, eliminate_threads), job, plan,
           values.data(), make_pending<T>(op, done.data(), done.size()), scratch.tickets());
    return done;
  }

  template <class T>
  static void substitute(const char* name, const TriangleView<T>& A, const Schedule<Cuda>& schedule,
                         VectorView<const T, Cuda> b, VectorView<T, Cuda> x) {
    using namespace gpu;
    const Operation op(name, x.space());
    const Scratch scratch(op, static_cast<std::size_t>(x.size()) * sizeof(T), 1);
    launch(op, substitute_kernel<T>,
           grid_for(div_up(schedule.tasks.size(), wave_warps), wave_threads), {A, b, x},
           tasks_of(schedule, 2), make_pending<T>(op, scratch.data(), x.size()), scratch.tickets());
  }
};

}  // namespace weft::detail
