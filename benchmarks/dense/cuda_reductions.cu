// Reductions and a scan against CUB's device algorithms.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "support/gpu.hpp"

namespace bench {
namespace {

/// `call(storage, bytes)` with its storage made once.
template <class Call>
std::function<void()> prepared(Call call) {
  std::size_t bytes = 0;
  weft::check_cuda(call(nullptr, bytes));
  const auto storage = std::make_shared<weft::Vector<char, weft::Cuda>>(weft::Cuda{}, bytes + 1);
  return [=]() mutable { weft::check_cuda(call(storage->data(), bytes)); };
}

/// `ours(x, result)` against `theirs(storage, bytes, x, result, n)`.
template <class T, class Ours, class Theirs>
void add_reduction(const std::string& name, Ours ours, Theirs theirs) {
  std::vector<std::pair<std::string, int>> sizes{{"5e6", 5'000'000}};  // just fits the L2 cache
  for (int exponent = 10; exponent <= 28; ++exponent)
    sizes.emplace_back(power_name(exponent), 1 << exponent);
  for (const auto& size : sizes) {
    add_contest("cuda/reduce/" + name, size.first, [=, n = size.second](const Judge& judge) {
      const auto x = random_on_gpu<T>(n, 1);
      using Result = decltype(ours(x));
      const auto value_of = [](Result result) {
        if constexpr (std::is_class_v<Result>) {
          return static_cast<double>(result.value) + static_cast<double>(result.index);
        } else {
          return static_cast<double>(result);
        }
      };
      const double expected = value_of(ours(weft::copy_to(Host{}, x)));
      weft::Scalar<Result, weft::Cuda> result(weft::Cuda{});
      const auto contender = [&](const char* who, const std::function<void()>& run, double error) {
        return Contender{who, run, [&, run, error] {
                           result.set({});
                           run();
                           require_near(value_of(result.get()), expected, error);
                         }};
      };
      const auto cub = prepared([&](void* storage, std::size_t& bytes) {
        return theirs(storage, bytes, x.data(), result.data(), n);
      });
      judge({fence_gpu,
             static_cast<double>(sizeof(T)) * n,
             {contender(
                  "weft", [&] { ours(x, result); }, 0),
              contender("cub", cub, std::numeric_limits<T>::epsilon() * n)}});
    });
  }
}

template <class T>
void add_reductions(const std::string& type) {
  using cub::DeviceReduce;
  add_reduction<T>(
      "sum_" + type, [](auto&&... operands) { return weft::sum(operands...); },
      [](auto&&... arguments) { return DeviceReduce::Sum(arguments...); });
  add_reduction<T>(
      "max_" + type, [](auto&&... operands) { return weft::max(operands...); },
      [](auto&&... arguments) { return DeviceReduce::Max(arguments...); });
#if CUB_VERSION >= 200800
  add_reduction<T>(
      "argmin_" + type, [](auto&&... operands) { return weft::argmin(operands...); },
      [](void* storage, std::size_t& bytes, const T* x, weft::Extremum<T>* out, int n) {
        return DeviceReduce::ArgMin(storage, bytes, x, &out->value, &out->index, n);
      });
#endif
}

void stage_scan(const Judge& judge) {
  constexpr int n = 1 << 27;
  const auto x = random_on_gpu<double>(n, 1);
  weft::Vector<double, weft::Cuda> out(weft::Cuda{}, n);
  const auto contender = [&](const char* who, const std::function<void()>& run) {
    return Contender{who, run, [&, run] {
                       weft::set_zero(out);
                       run();
                       require_near(weft::sum(out.view().slice(n - 1, 1)), weft::sum(x), 1e-6);
                     }};
  };
  const auto cub = prepared([&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, x.data(), out.data(), n);
  });
  judge({fence_gpu,
         16.0 * n,
         {contender("weft", [&] { weft::inclusive_scan(x, out); }), contender("cub", cub)}});
}

const Registration add_cuda_reductions([] {
  if (!weft::Cuda::available()) return;
  add_reductions<double>("double");
  add_reductions<float>("float");
  add_contest("cuda/scan", "double", stage_scan);
});

}  // namespace
}  // namespace bench
