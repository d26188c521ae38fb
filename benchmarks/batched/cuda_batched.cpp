// Batched solves, factorisations and products, and tall-skinny ones, against cuBLAS and cuSOLVER.
#include <cusolverDn.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "batched/operands.hpp"
#include "batched/sizes.hpp"
#include "support/gpu.hpp"

namespace bench {
namespace {

struct GpuSystems : Systems<weft::Cuda> {
  explicit GpuSystems(int size) : Systems({}, size, 256 << 20) {}

  /// The address of each system's part of `data`.
  [[nodiscard]] GpuVector<double*> addresses(GpuVector<double>& data) const {
    std::vector<double*> all(count);
    for (std::int64_t s = 0; s < count; ++s) all[s] = data.data() + s * (data.size() / count);
    return weft::copy_to(weft::Cuda{}, weft::view_of(all));
  }

  int systems = static_cast<int>(count);
  double bytes = 8.0 * static_cast<double>(values.size());
  GpuVector<double> work{weft::Cuda{}, values.size()};
  GpuVector<double*> work_addresses = addresses(work);
};

/// cuBLAS works in place, and the copies that restore its operands aren't counted.
void stage_gpu_solve(int n, const Judge& judge) {
  GpuSystems s(n);
  GpuVector<int> pivots(weft::Cuda{}, s.count * n);
  const auto x = s.addresses(s.solutions);
  auto* const handle = cublas(CUBLAS_POINTER_MODE_HOST);
  const auto restore = [&] {
    weft::copy(s.values, s.work);
    weft::copy(s.sides, s.solutions);
  };
  Contender peer = s.solver("cublas", [&] {
    int info = 0;
    restore();
    weft::check_cublas(cublasDgetrfBatched(handle, n, s.work_addresses.data(), n, pivots.data(),
                                           s.status.data(), s.systems));
    weft::check_cublas(cublasDgetrsBatched(handle, CUBLAS_OP_N, n, 1, s.work_addresses.data(), n,
                                           pivots.data(), x.data(), n, &info, s.systems));
  });
  peer.lead_in = restore;
  judge({fence_gpu,
         s.bytes * (n + 2) / n,
         {s.solver("weft", [&] { s.solve(); }), peer, copy_yardstick()}});
}

void stage_gpu_cholesky(int n, const Judge& judge) {
  GpuSystems s(n);
  // A dominant diagonal makes each lower triangle that of a definite matrix.
  weft::fill(weft::ArrayView<double, 2, weft::Cuda>({}, s.values.data(), {s.count, n},
                                                    {std::int64_t{n} * n, n + 1}),
             n);
  const auto require = [](cusolverStatus_t status) {
    if (status != CUSOLVER_STATUS_SUCCESS) throw std::runtime_error("cuSOLVER failed");
  };
  static auto* const handle = [&] {
    cusolverDnHandle_t made = nullptr;
    require(cusolverDnCreate(&made));
    return made;
  }();
  const auto restore = [&] { weft::copy(s.values, s.work); };
  const auto ours = [&] {
    restore();
    weft::batched_cholesky(s.matrices(s.work), s.status);
  };
  const auto theirs = [&] {
    restore();
    require(cusolverDnDpotrfBatched(handle, CUBLAS_FILL_MODE_LOWER, n, s.work_addresses.data(), n,
                                    s.status.data(), s.systems));
  };
  // cuSOLVER may use the upper triangles as work space. The last entries depend on all others.
  const auto last_entries = s.matrices(s.work).slice(weft::all, n - 1, n - 1);
  Contest contest{
      fence_gpu, 2 * s.bytes, {agreeing(ours, theirs, last_entries), {"cusolver", theirs}}};
  for (Contender& contender : contest.contenders) contender.lead_in = restore;
  judge(contest);
}

void stage_gpu_gemm(int n, const Judge& judge) {
  GpuSystems s(n);
  auto B = random_on_gpu<double>(s.values.size(), 3);
  auto* const handle = cublas(CUBLAS_POINTER_MODE_HOST);
  const auto ours = [&] {
    weft::batched_gemm(s.matrices(s.values), s.matrices(B), s.matrices(s.work));
  };
  const auto theirs = [&] {
    const double one = 1, zero = 0;
    const std::int64_t apart = std::int64_t{n} * n;
    weft::check_cublas(cublasDgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one,
                                                 s.values.data(), n, apart, B.data(), n, apart,
                                                 &zero, s.work.data(), n, apart, s.systems));
  };
  judge({fence_gpu,
         3 * s.bytes,
         {agreeing(ours, theirs, s.work.view()), {"cublas", theirs}, copy_yardstick()}});
}

template <bool IsInner>
void stage_gpu_tall(int width, const Judge& judge) {
  Blocks<weft::Cuda> b({}, 10'000'000, width);
  auto* const handle = cublas(CUBLAS_POINTER_MODE_HOST);
  const auto ours = [&] {
    IsInner ? weft::inner_products(b.X, b.Y, b.C) : weft::linear_combinations(b.X, b.C, b.Y);
  };
  const auto theirs = [&] {
    const double one = 1, zero = 0;
    weft::check_cublas(
        IsInner ? cublasDgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, width, width, b.rows, &one,
                              b.X.data(), b.rows, b.Y.data(), b.rows, &zero, b.C.data(), width)
                : cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, b.rows, width, width, &one,
                              b.X.data(), b.rows, b.C.data(), width, &zero, b.Y.data(), b.rows));
  };
  judge({fence_gpu,
         16.0 * b.rows * width,
         {agreeing(ours, theirs, IsInner ? b.C.flat() : b.Y.flat()),
          {"cublas", theirs},
          copy_yardstick()}});
}

const Registration add_cuda_batched([] {
  if (!weft::Cuda::available()) return;
  const auto add = [](const std::string& group, const auto& sizes,
                      void (*stage)(int, const Judge&)) {
    for (const int n : sizes)
      add_contest("cuda/batched/" + group, std::to_string(n),
                  [=](const Judge& judge) { stage(n, judge); });
  };
  add("solve", batch_sizes, stage_gpu_solve);
  add("large_solve", large_batch_sizes, stage_gpu_solve);
  add("cholesky", batch_sizes, stage_gpu_cholesky);
  add("gemm", batch_sizes, stage_gpu_gemm);
  add("inner_products", tall_widths, stage_gpu_tall<true>);
  add("linear_combinations", tall_widths, stage_gpu_tall<false>);
});

}  // namespace
}  // namespace bench
