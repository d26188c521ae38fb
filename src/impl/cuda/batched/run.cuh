// Runs a batched task, with a team to each system.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <weft/impl/cuda/batched/block_lu.cuh>
#include <weft/impl/cuda/batched/lane_team.cuh>
#include <weft/impl/cuda/batched/register_lu.cuh>
#include <weft/impl/cuda/batched/thread_lu.cuh>
#include <weft/impl/cuda/runtime/launch.cuh>
#include <weft/impl/cuda/runtime/scratch.hpp>
#include <weft/impl/generic/batched/tasks.hpp>
#include <weft/space/device.hpp>

namespace weft::detail::gpu {

/// Each team has `lanes` threads, and `each` numbers of scratch memory.
template <class Team, class Task>
__global__ void __launch_bounds__(Team::most_lanes)
    task_kernel(const __grid_constant__ Task task, std::int64_t count, int lanes, int each,
                typename Task::value_type* global_scratch) {
  using T = typename Task::value_type;
  extern __shared__ double shared_scratch[];
  if constexpr (Team::fixed_lanes > 0) lanes = Team::fixed_lanes;
  const bool is_block = lanes > warp_size;
  const int together = is_block ? 1 : teams_in(warp_size, lanes);
  const int teams = is_block ? 1 : static_cast<int>(blockDim.x) / warp_size * together;
  // The shuffle shows the compiler that a warp's lanes stay together.
  const int before = is_block ? 0 : __shfl_sync(whole_warp, warp_rank(), 0) * together;
  T* scratch = Team::in_shared ? reinterpret_cast<T*>(shared_scratch) + before * each + Team::spare
                               : global_scratch + std::int64_t{blockIdx.x} * each;
  for (std::int64_t first = std::int64_t{blockIdx.x} * teams + before; first < count;
       first += std::int64_t{gridDim.x} * teams) {
    Team team(lanes, {first, static_cast<int>(min(count - first, together)), scratch, each});
    task(team);
    if constexpr (Team::in_shared) break;  // its grid covers the batch
    team.sync();
  }
}

/// Chooses the team for a task, and launches it.
template <class Task>
class TaskLauncher {
  using T = typename Task::value_type;
  static constexpr bool is_lu = OneOf<Task, batched::Solve<T>, batched::LuFactor<T>>;
  static constexpr int default_bytes = 48 << 10;  // of shared memory for a block

 public:
  TaskLauncher(const Operation& op, std::int64_t count, const Task& task)
      : op_(op), count_(count), task_(task) {}

  void run() const {
    const int wanted = task_.lanes();
    if (bytes() > most_bytes()) return in_global();
    if constexpr (is_lu) {
      if (wanted > warp_size) {
        const auto lanes = static_cast<int>(ceil_power_of_two(max(wanted, wanted * wanted / 36)));
        return in_shared<BlockTeam<T>>(min(lanes, BlockTeam<T>::most_lanes));
      }
      // Complex rows would take twice the registers, and far longer to compile.
      if constexpr (Real<T>) {
        if (in_registers(wanted, std::integer_sequence<int, 2, 3, 4, 5, 6, 7, 8>{})) return;
      }
    }
    if constexpr (std::same_as<Task, batched::Multiply<T>> && Real<T>) {
      // Where a block would have idle lanes, smaller parts of C give them work.
      const batched::Multiply<T, 3> finer{task_.alpha, task_.A, task_.B, task_.beta, task_.C};
      const auto lanes = static_cast<int>(ceil_power_of_two(wanted));
      if (wanted > warp_size && finer.lanes() <= lanes && lanes <= LaneTeam<T>::most_lanes)
        return TaskLauncher<batched::Multiply<T, 3>>(op_, count_, finer)
            .template in_shared<LaneTeam<T>>(lanes);
    }
    // Small teams idle least, but enough warps must fit a multiprocessor to hide latency. So a
    // warp gets 12 KB, or up to twice that if more lanes would have no work.
    const std::int64_t fitting = div_up(warp_size * bytes(), 12 << 10);
    const std::int64_t lanes = wanted > warp_size
                                   ? min(wanted, LaneTeam<T>::most_lanes)
                                   : min(max(min(fitting, wanted), div_up(fitting, 2)), warp_size);
    in_shared<LaneTeam<T>>(static_cast<int>(ceil_power_of_two(lanes)));
  }

  template <class Team>
  void in_shared(int lanes = Team::fixed_lanes) const {
    const auto kernel = task_kernel<Team, Task>;
    const int together = max(warp_size / lanes, 1);
    const std::int64_t groups =
        lanes > warp_size ? 1 : max(min(default_bytes / 2 / (together * bytes<Team>()), 4), 1);
    const auto teams = static_cast<int>(groups * together);
    if (teams * bytes<Team>() > default_bytes - reserve)
      allow_shared_bytes(op_, kernel, most_bytes());
    Grid grid = grid_for(div_up(count_, teams), teams * lanes);
    grid.shared_bytes = static_cast<std::size_t>(teams * bytes<Team>());
    launch(op_, kernel, grid, task_, count_, lanes, each<Team>(), nullptr);
  }

 private:
  static constexpr int reserve = 16;  // for a kernel's own shared variables

  /// The numbers for a system. An odd count puts the teams of a warp in different banks.
  template <class Team = LaneTeam<T>>
  [[nodiscard]] int each() const {
    return (Team::spare + task_.scratch()) | 1;
  }
  template <class Team = LaneTeam<T>>
  [[nodiscard]] std::int64_t bytes() const {
    return each<Team>() * std::int64_t{sizeof(T)};
  }
  [[nodiscard]] int most_bytes() const {
    return static_cast<int>(properties(op_.space().device()).shared_bytes_per_block_opt_in) -
           reserve;
  }

  template <int... Small>
  [[nodiscard]] bool in_registers(int n, std::integer_sequence<int, Small...> /*sizes*/) const {
    if (n <= 8) return ((n == Small && try_team<ThreadTeam<T, Small>>()) || ...);
    if (n <= 12) return try_team<RowTeam<T, 12, 4>>();
    if (n <= 16) return try_team<RowTeam<T, 16, 8>>();
    if (n <= 24) return try_team<RowTeam<T, 24, 16>>();
    return try_team<RowTeam<T, 32, 32>>();
  }

  /// False if there are too many right-hand sides for a warp's teams.
  template <class Team>
  [[nodiscard]] bool try_team() const {
    if (warp_size / Team::fixed_lanes * bytes<Team>() > default_bytes) return false;
    in_shared<Team>();
    return true;
  }

  /// For tiles that shared memory can't hold. A block takes system after system.
  void in_global() const {
    using Team = LaneTeam<T, false>;
    constexpr std::int64_t most_scratch = (std::int64_t{1} << 28) / sizeof(T);
    const auto kernel = task_kernel<Team, Task>;
    const Grid grid =
        grid_for(count_, Team::most_lanes,
                 min(most_scratch / each(), resident_blocks(op_, kernel, Team::most_lanes)));
    const ScratchArrays<T> scratch(op_, {std::int64_t{grid.blocks()} * each()}, 0);
    launch(op_, kernel, grid, task_, count_, Team::most_lanes, each(),
           std::get<0>(scratch.arrays()));
  }

  const Operation& op_;
  std::int64_t count_;
  const Task& task_;
};

}  // namespace weft::detail::gpu
