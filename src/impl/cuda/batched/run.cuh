// Runs a batched task, with a team to each system.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <weft/impl/cuda/batched/lane_team.cuh>
#include <weft/impl/cuda/batched/register_lu.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/generic/batched/tasks.hpp>
#include <weft/space/device.hpp>

namespace weft::detail::gpu {

inline constexpr int most_team_lanes = 256;

/// Each team has `lanes` threads, and `each` numbers of scratch memory.
template <class Team, class Task>
__global__ void __launch_bounds__(most_team_lanes)
    task_kernel(const __grid_constant__ Task task, std::int64_t count, int lanes, int each,
                typename Task::value_type* global_scratch) {
  using T = typename Task::value_type;
  extern __shared__ double shared_scratch[];
  const int teams = static_cast<int>(blockDim.x) / lanes, own = thread_rank() / lanes;
  T* scratch = Team::in_shared ? reinterpret_cast<T*>(shared_scratch) + own * each
                               : global_scratch + std::int64_t{blockIdx.x} * each;
  for (std::int64_t system = std::int64_t{blockIdx.x} * teams + own; system < count;
       system += std::int64_t{gridDim.x} * teams) {
    Team team(lanes, system, scratch);
    task(team);
    team.sync();
  }
}

template <class Team, class Task>
void run_in_shared(const Operation& op, std::int64_t count, const Task& task, int lanes, int each) {
  constexpr int block_lanes = 128, default_bytes = 48 << 10;
  const auto kernel = task_kernel<Team, Task>;
  const int bytes = each * static_cast<int>(sizeof(typename Task::value_type));
  const int teams = lanes > warp_size ? 1 : max(min(block_lanes / lanes, default_bytes / bytes), 1);
  if (bytes > default_bytes) {
    allow_shared_bytes(
        op, kernel,
        static_cast<int>(properties(op.space().device()).shared_bytes_per_block_opt_in));
  }
  Grid grid = grid_for(div_up(count, teams), teams * lanes);
  grid.shared_bytes = static_cast<std::size_t>(teams) * static_cast<std::size_t>(bytes);
  launch(op, kernel, grid, task, count, lanes, each, nullptr);
}

/// For tiles that shared memory can't hold. A block takes system after system.
template <class Task>
void run_in_global(const Operation& op, std::int64_t count, const Task& task, int each) {
  using T = typename Task::value_type;
  constexpr std::int64_t most_scratch = (std::int64_t{1} << 28) / sizeof(T);
  const auto kernel = task_kernel<LaneTeam<T, false>, Task>;
  const Grid grid =
      grid_for(count, most_team_lanes,
               min(most_scratch / each, resident_blocks(op, kernel, most_team_lanes)));
  const ScratchArrays<T> scratch(op, {std::int64_t{grid.blocks()} * each}, 0);
  launch(op, kernel, grid, task, count, most_team_lanes, each, std::get<0>(scratch.arrays()));
}

template <class Task>
void run_task(const char* name, Cuda space, std::int64_t count, const Task& task) {
  using T = typename Task::value_type;
  const Operation op(name, space);
  // An odd distance puts the teams of a warp in different banks.
  const int each = task.scratch() | 1, wanted = task.lanes();
  if (each * std::int64_t{sizeof(T)} > properties(space.device()).shared_bytes_per_block_opt_in)
    return run_in_global(op, count, task, each);

  // Complex rows would take twice the registers, and far longer to compile.
  if constexpr (Real<T> && OneOf<Task, batched::Solve<T>, batched::LuFactor<T>>) {
    if (wanted <= 4) return run_in_shared<RowTeam<T, 4>>(op, count, task, 4, each);
    if (wanted <= 8) return run_in_shared<RowTeam<T, 8>>(op, count, task, 8, each);
    if (wanted <= 16) return run_in_shared<RowTeam<T, 16>>(op, count, task, 16, each);
    if (wanted <= 32) return run_in_shared<RowTeam<T, 32>>(op, count, task, 32, each);
  }
  const auto lanes = static_cast<int>(ceil_power_of_two(min(wanted, most_team_lanes)));
  run_in_shared<LaneTeam<T, true>>(op, count, task, lanes, each);
}

}  // namespace weft::detail::gpu
