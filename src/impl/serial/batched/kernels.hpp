// The batched kernels of both host spaces.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/batched/kernels.hpp>
#include <weft/impl/serial/batched/packed.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/detail/host_scratch.hpp>

namespace weft::detail {

template <HostSpace Space>
struct BatchedKernels<Space> : GenericBatchedKernels<Space> {
  template <class Task>
  static void run(const char* op, Space space, std::int64_t count, const Task& task) {
    using T = typename Task::value_type;
    share(op, space, count, simd::most_systems<T>, task.scratch() * simd::pack_bytes<T>,
          [&](std::int64_t begin, std::int64_t end, std::byte* scratch) {
            simd::run_packed(task, begin, end, scratch);
          });
  }

  template <class T>
  static void leaf_products(const char* op, Space space, const batched::LeafProducts<T>& job) {
    using Tall = simd::TallKernels<T>;
    share(op, space, job.leaves(), 1, Tall::scratch(job.rows, job.X.cols, job.Y.cols),
          [&](std::int64_t begin, std::int64_t end, std::byte* scratch) {
            Tall::leaf_products(job, begin, end, scratch);
          });
  }

  template <class T>
  static void linear_combinations(const char* op, Space space, const DenseProduct<T>& product) {
    using Tall = simd::TallKernels<T>;
    share(op, space, product.C.rows, Tall::block_rows,
          Tall::scratch(Tall::block_rows, product.A.cols, product.C.cols),
          [&](std::int64_t begin, std::int64_t end, std::byte* scratch) {
            Tall::linear_combinations(product, begin, end, scratch);
          });
  }

 private:
  /// Gives each thread a range of whole groups, and `bytes` of scratch memory. The bytes also
  /// measure the work for a group.
  static void share(const char* op, Space space, std::int64_t count, std::int64_t group,
                    std::int64_t bytes,
                    FunctionRef<void(std::int64_t, std::int64_t, std::byte*)> body) {
    constexpr std::int64_t bytes_worth_a_thread = 1 << 16;
    const std::int64_t groups = div_up(count, group);
    const std::int64_t parts = min(div_up(groups, div_up(bytes_worth_a_thread, max(bytes, 1))),
                                   Backend<Space>::threads(space));
    const HostScratch scratch(static_cast<std::size_t>(parts * bytes));
    Backend<Space>::for_each(op, space, parts, [&](std::int64_t part) {
      const auto start = [&](std::int64_t k) { return min(groups * k / parts * group, count); };
      body(start(part), start(part + 1), scratch.as<std::byte>() + part * bytes);
    });
  }
};

}  // namespace weft::detail
