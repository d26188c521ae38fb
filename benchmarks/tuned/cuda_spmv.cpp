// The sparse products and their set-up, against preprocessed cuSPARSE.
#include <optional>
#include <utility>

#include "support/definite.hpp"
#include "support/gpu_product.hpp"
#include "support/levels.hpp"
#include "support/pdes.hpp"
#include "support/real_matrices.hpp"

namespace bench {
namespace {

template <class T>
void stage_csr(const HostMatrix& source, const Judge& judge) {
  Product<T> p(source);
  judge(p.against_cusparse(p.enter("weft", p.A)));
}

template <class T>
void stage_tuned(const HostMatrix& source, const Judge& judge) {
  Product<T> p(source);
  const auto tuned = weft::tune(p.A);
  Contest contest = p.against_cusparse(p.enter("weft", tuned));
  const weft::TunedDescription description = tuned.describe();
  contest.figures["memory"] = static_cast<double>(description.bytes) / p.csr_bytes();
  contest.figures["moved_GB"] =
      (contest.bytes - p.csr_bytes() + static_cast<double>(description.bytes)) / 1e9;
  contest.label = to_string(description);
  judge(contest);
}

void stage_beside_sell(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  const auto tuned = weft::tune(p.A);
  Contest contest = p.against_cusparse(p.enter("weft", tuned));
  std::optional<weft::SellMatrix<double, weft::Cuda>> sell;
  if (p.suits_sell()) p.add_peers(sell.emplace(weft::convert<weft::SellMatrix>(p.A)), contest);
  judge(contest);
}

/// One over the speed-up is the cost in products. An emptied pool grows by the peak at least.
void stage_tune(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  fence_gpu();
  weft::trim_pool(p.gpu.device());
  const std::int64_t before = weft::memory_use(p.gpu.device()).pool_used_bytes;
  auto tuned = weft::tune(p.A);
  const auto peak =
      static_cast<double>(weft::memory_use(p.gpu.device()).pool_reserved_bytes - before);
  Contest contest =
      p.against_cusparse({"weft", [&] { tuned = weft::tune(p.A); }, p.enter("", tuned).check});
  contest.figures["peak_memory"] = peak / p.csr_bytes();
  judge(contest);
}

void stage_update(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  auto tuned = weft::tune(p.A);
  tuned.update_values(p.A);
  judge(p.against_cusparse({"weft", [&] { tuned.update_values(p.A); }, p.enter("", tuned).check}));
}

/// r = b - A x and its norm, fused and as separate calls.
void stage_residual(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  const auto tuned = weft::tune(p.A);
  weft::Scalar<double, weft::Cuda> norm(p.gpu);
  const auto contender = [&](const char* name, const std::function<void()>& run) {
    return Contender{name, run, [&, run] { norm.set(1), run(), require_near(norm.get(), 0, 0); }};
  };
  judge({fence_gpu,
         0,
         {contender("weft", [&] { weft::residual(tuned, p.x, p.expected, p.y, norm); }),
          contender("separate", [&] {
            weft::spmv(tuned, p.x, p.y);
            weft::axpby(1, p.expected, -1, p.y);
            weft::norm2(p.y, norm);
          })}});
}

/// Eight columns. weft takes them row-major; cuSPARSE in both layouts, with each algorithm.
void stage_spmm(const HostMatrix& source, const Judge& judge) {
  using Block = weft::DenseMatrix<double, weft::Cuda>;
  constexpr int k = 8;
  const weft::Cuda gpu;
  const auto A = weft::copy_to(gpu, source);
  const auto tuned = weft::tune(A);
  const auto elements = random_on_gpu<double>(A.cols() * k, 1);
  std::vector<Block> outputs;
  std::vector<weft::Vector<double, weft::Cuda>> expected(2);
  Contest contest{fence_gpu, 0, {}};
  for (const weft::Layout layout : {weft::Layout::row_major, weft::Layout::column_major}) {
    const BlockOnGpu<const double> X(gpu, elements.data(), {A.cols(), k}, layout);
    const auto Y = outputs.emplace_back(gpu, weft::Indices<2>{A.rows(), k}, layout).view();
    for (int j = 0; j < k; ++j) weft::spmv(A, X.slice(weft::all, j), Y.slice(weft::all, j));
    const auto& right = expected[outputs.size() - 1] = weft::copy_to(gpu, Y.flat());
    const std::string order = layout == weft::Layout::row_major ? "_row" : "_col";
    const auto enter = [&](const std::string& name, const std::function<void()>& run,
                           double tolerance, bool peer) {
      contest.contenders.push_back(checked<double>(name + order, run, Y.flat(), right, tolerance));
      contest.contenders.back().is_peer = peer;
    };
    enter("tuned", [&tuned, X, Y] { weft::spmm(tuned, X, Y); }, 0, false);
    enter("csr", [&A, X, Y] { weft::spmm(A, X, Y); }, 0, false);
    for (const auto& [name, algorithm] : {std::pair{"alg1", CUSPARSE_SPMM_CSR_ALG1},
                                          {"alg2", CUSPARSE_SPMM_CSR_ALG2},
                                          {"alg3", CUSPARSE_SPMM_CSR_ALG3}}) {
      if (const auto run = cusparse_spmm(A, X, Y, algorithm))
        enter(name, run, rounding<double>, true);
    }
  }
  judge(contest);
}

const Registration add_cuda_spmv([] {
  if (!weft::Cuda::available()) return;
  add(families(), {{"csr/double", stage_csr<double>},
                   {"csr/float", stage_csr<float>},
                   {"tuned/double", stage_tuned<double>},
                   {"tuned/float", stage_tuned<float>},
                   {"with_sell", stage_beside_sell},
                   {"tune", stage_tune},
                   {"update_values", stage_update},
                   {"residual", stage_residual},
                   {"spmm", stage_spmm}});
  add(level_families(), {{"levels/float", stage_tuned<float>}});
  for (const NamedSystem& system : systems(1))
    add({{system.name, [system] { return system.make().A; }}}, {{"systems", stage_tuned<double>}});
  add(real_matrices(40'000'000),
      {{"tiled/double", stage_tuned<double>}, {"tiled/float", stage_tuned<float>}});
  add(real_matrices(1), {{"real/double", stage_tuned<double>}, {"real/float", stage_tuned<float>}});
  add({generated("poisson3d:200"), generated("hpcg:128")},
      {{"constant/double", stage_tuned<double>}, {"constant/float", stage_tuned<float>}});
});

}  // namespace
}  // namespace bench
