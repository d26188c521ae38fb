// Which layout a matrix gets, and how it is launched. docs/tuning.md gives the reasons.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <weft/dense/reductions.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/impl/generic/tuned/state.hpp>

namespace weft::detail {

/// Work pays from this many products on: what it costs in CSR products, over the share it saves.
inline constexpr std::int64_t slices_repaid_by = 40;
inline constexpr std::int64_t timing_repaid_by = 300;

/// Below this many entries a GPU's product is bound by latency. Timing it then tells little, and
/// slices win only if no lane has more than a few batches of loads to wait for.
inline constexpr std::int64_t few_entries = 1'000'000;
inline constexpr std::int64_t few_steps = 32;

template <class T, class Space>
bool slices_can_hold(const AnyCsr<T, Space>& A) {
  return A.entries() > 0 &&
         std::max(A.rows, A.cols) <= std::numeric_limits<std::int32_t>::max() - lanes;
}

template <class T, class Space>
bool slices_pay(const AnyCsr<T, Space>& A, const TuneOptions& options) {
  // With mostly empty rows, or less than a few windows, the layout's own tables would outweigh it.
  const std::int64_t least = HostSpace<Space> ? 4096 : few_entries / 8;
  if (options.expected_products < slices_repaid_by || A.entries() < std::max(least, A.rows / 2))
    return false;
  return HostSpace<Space> || A.entries() >= few_entries ||
         weft::max(PatternOps<Space>::row_lengths("tune", A)) <= few_steps;
}

template <class T, class Space>
bool timing_pays(const AnyCsr<T, Space>& A, const TuneOptions& options) {
  // Timing needs an x, which mustn't outweigh the matrix.
  return options.expected_products >= timing_repaid_by && A.cols <= A.entries() &&
         A.entries() >= few_entries;
}

/// A launch that is seldom more than 10% from the best: some 2000 entries to a warp, but blocks
/// enough to fill the device.
inline sliced::Launch usual_launch(std::int64_t rows, std::int64_t entries) {
  const bool long_rows = entries >= 20 * rows;
  if (rows < 500 * sliced::window_rows) return {256, 1, false};
  return {128, long_rows ? 1 : 2, long_rows};
}

/// Times launches of a GPU's slices, and keeps the fastest. False if `A` itself is faster still.
template <class T, class Space>
bool race_launches(TunedState<T, Space>& state, const AnyCsr<T, Space>& A) {
  const Vector<T, Space> x(A.space, A.cols);
  Vector<T, Space> y(A.space, A.rows, uninitialized);
  const Spmv<T, Space> product{{T{1}}, x.view(), {T{}}, y.view(), y.view()};
  const auto multiply = [&](sliced::Launch launch) {
    state.slices.launch = launch;
    TunedProductOps<T, Space, T>::spmv(&state, product, {{}, x.view(), nullptr});
  };
  const auto multiply_csr = [&] {
    A.visit([&]<class View>(View csr) { CsrProductOpsFor<T, View>::spmv(csr, product); });
  };

  // Small blocks suit rows of uneven length, and large ones let L1 serve scattered columns.
  const bool evict_first = state.slices.launch.evict_first;
  std::vector<sliced::Launch> field;
  constexpr std::pair<int, int> shapes[] = {{64, 1},  {128, 1}, {256, 1},  {128, 2},
                                            {256, 4}, {512, 8}, {1024, 16}};
  for (const auto& [threads, windows] : shapes) {
    if (windows * sizeof(T) <= 128) field.push_back({threads, windows, evict_first});
  }
  const auto fastest = [&](const auto& seconds) {
    return std::ranges::min_element(seconds) - seconds.begin();
  };
  multiply(field[0]);  // each kernel is loaded, and the scratch grown, outside the race
  const auto heat = Backend<Space>::time_each(A.space, std::ssize(field), [&](std::int64_t i) {
    multiply(field[static_cast<std::size_t>(i)]);
  });
  field = {field[static_cast<std::size_t>(fastest(heat))], {}};
  field[1] = {field[0].threads, field[0].windows, !evict_first};

  multiply(field[1]);
  multiply_csr();
  const auto winner = fastest(Backend<Space>::time_each(A.space, 3, [&](std::int64_t i) {
    i < 2 ? multiply(field[static_cast<std::size_t>(i)]) : multiply_csr();
  }));
  state.slices.launch = field[winner == 1 ? 1 : 0];
  return winner < 2;
}

}  // namespace weft::detail
