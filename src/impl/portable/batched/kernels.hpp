// The batched kernels of a portable space, with a thread to each system.
#pragma once

#include <cstdint>
#include <type_traits>

#include <weft/impl/generic/batched/kernels.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/portable/primitives/backend.hpp>

namespace weft::detail {

namespace portable {

template <class T>
class ThreadTeam : public batched::Solo {
 public:
  WEFT_HOST_DEVICE ThreadTeam(std::int64_t system, T* scratch) : system_(system), free_(scratch) {}

  template <class U>
  WEFT_HOST_DEVICE batched::Tile<U> tile(int rows, int cols) {
    return batched::take_tile<U>(free_, rows, cols);
  }
  template <class U>
  WEFT_HOST_DEVICE batched::Tile<U> load(const batched::Batch<const U>& from) {
    const auto to = tile<U>(from.rows, from.cols);
    tabulate(*this, to, [&](int i, int j) { return *from.at(system_, i, j); });
    return to;
  }
  WEFT_HOST_DEVICE static void wait_for_loads() {}
  template <class U>
  WEFT_HOST_DEVICE void store(const batched::Tile<U>& from, const batched::Batch<U>& to) const {
    for (int i = 0; i < to.rows; ++i) {
      for (int j = 0; j < to.cols; ++j) *to.at(system_, i, j) = from(i, j);
    }
  }
  WEFT_HOST_DEVICE void report(int status, const batched::Batch<int>& to) const {
    *to.at(system_, 0, 0) = status;
  }

 private:
  std::int64_t system_;
  T* free_;
};

/// One lane's sum for one entry of `LeafProducts`.
template <class T>
struct LaneProducts {
  const batched::LeafProducts<T>& job;
  std::int64_t i, j, leaf;

  WEFT_HOST_DEVICE T operator()(std::int64_t lane) const {
    T sum{};
    for (std::int64_t k = lane; k < job.length(leaf); k += job.lanes) {
      const std::int64_t row = leaf * job.rows + k;
      sum = batched::mul_add(conjugated(*job.X.at(row, i)), *job.Y.at(row, j), sum);
    }
    return sum;
  }
};

}  // namespace portable

template <PortableSpace Space>
struct BatchedKernels<Space> : GenericBatchedKernels<Space> {
  template <class Task>
  static void run(const char* op, Space space, std::int64_t count, const Task& task) {
    using T = typename Task::value_type;
    constexpr std::int64_t most_scratch = (std::int64_t{1} << 28) / sizeof(T);
    const std::int64_t each = max(task.scratch(), 1), at_once = min(count, most_scratch / each);
    const portable::Scratch<T, Space> scratch(op, space, at_once * each);
    T* memory = scratch.data();
    for (std::int64_t first = 0; first < count; first += at_once) {
      Backend<Space>::for_each(
          op, space, min(count - first, at_once), WEFT_LAMBDA(std::int64_t i) {
            portable::ThreadTeam<T> team(first + i, memory + i * each);
            task(team);
          });
    }
  }

  template <class T>
  static void leaf_products(const char* op, Space space, const batched::LeafProducts<T>& job) {
    const std::int64_t entries = job.X.cols * job.Y.cols;
    Backend<Space>::for_each(
        op, space, entries * job.leaves(), WEFT_LAMBDA(std::int64_t e) {
          const std::int64_t i = e % entries / job.Y.cols, j = e % job.Y.cols, leaf = e / entries;
          job.sum(i, j, leaf) = portable::tree<portable::lane_depth>(
              job.lanes, Sum<T>{}, portable::LaneProducts<T>{job, i, j, leaf});
        });
  }
};

}  // namespace weft::detail
