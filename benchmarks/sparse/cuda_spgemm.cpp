// Sparse matrix products against cuSPARSE's algorithms. All allocate from the same pool, and give
// sorted rows.
#include <cstddef>
#include <cstdint>
#include <string>

#include "support/cusparse.hpp"
#include "support/gpu_product.hpp"
#include "support/levels.hpp"

namespace bench {
namespace {

using GpuCsr = weft::CsrMatrix<double, weft::Cuda>;

auto describe_csr(const GpuCsr& A) {
  return make(cusparseCreateConstCsr, cusparseDestroySpMat, A.rows(), A.cols(), A.entries(),
              A.offsets().data(), A.columns().data(), A.values().data(), index_32, index_32,
              from_zero, CUDA_R_64F);
}

/// Throws if the algorithm can't do it.
GpuCsr cusparse_product(const GpuCsr& A, const GpuCsr& B, cusparseSpGEMMAlg_t algorithm) {
  const weft::Cuda gpu;
  const double one = 1, zero = 0;
  GpuVector<int> offsets(gpu, A.rows() + 1, weft::uninitialized);
  const auto a = describe_csr(A), b = describe_csr(B);
  const auto c = make(cusparseCreateCsr, cusparseDestroySpMat, A.rows(), B.cols(), 0,
                      offsets.data(), nullptr, nullptr, index_32, index_32, from_zero, CUDA_R_64F);
  const auto state = make(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
  const auto call = [&](auto step, auto... last) {
    weft::check_cusparse(step(handle(), as_it_is, as_it_is, &one, a.get(), b.get(), &zero, c.get(),
                              CUDA_R_64F, algorithm, state.get(), last...));
  };
  const auto room = [&](std::size_t bytes) {
    return GpuVector<char>(gpu, static_cast<std::int64_t>(bytes), weft::uninitialized);
  };

  std::size_t first_bytes = 0, second_bytes = 0;
  call(cusparseSpGEMM_workEstimation, &first_bytes, nullptr);
  auto first = room(first_bytes);
  call(cusparseSpGEMM_workEstimation, &first_bytes, first.data());
  if (algorithm == CUSPARSE_SPGEMM_ALG1) {
    call(cusparseSpGEMM_compute, &second_bytes, nullptr);
  } else {
    constexpr float chunk = 0.5;
    std::size_t bytes = 0;
    call(cusparseSpGEMM_estimateMemory, chunk, &bytes, nullptr, nullptr);
    call(cusparseSpGEMM_estimateMemory, chunk, &bytes, room(bytes).data(), &second_bytes);
  }
  auto second = room(second_bytes);
  call(cusparseSpGEMM_compute, &second_bytes, second.data());

  std::int64_t rows = 0, cols = 0, entries = 0;
  weft::check_cusparse(cusparseSpMatGetSize(c.get(), &rows, &cols, &entries));
  GpuVector<int> columns(gpu, entries, weft::uninitialized);
  GpuVector<double> values(gpu, entries, weft::uninitialized);
  weft::check_cusparse(
      cusparseCsrSetPointers(c.get(), offsets.data(), columns.data(), values.data()));
  call(cusparseSpGEMM_copy);
  // The public constructor would time a validation too.
  return {weft::detail::Unchecked{}, cols, std::move(offsets), std::move(columns),
          std::move(values)};
}

/// `product` must give `expected`, to within `tolerance` of its values' norm.
Contender product_contender(const std::string& name, const std::function<GpuCsr()>& product,
                            const GpuCsr& expected, double tolerance) {
  return {name, product, [=, &expected] {
            const auto difference = weft::add(1, product(), -1, expected);
            require_near(static_cast<double>(difference.entries() - expected.entries()), 0, 0);
            require_near(weft::norm2(difference.values()), 0,
                         tolerance * weft::norm2(expected.values()));
          }};
}

/// Adds `product(algorithm)` for each of cuSPARSE's algorithms that can do it.
void add_algorithms(Contest& contest, const GpuCsr& expected,
                    const std::function<GpuCsr(cusparseSpGEMMAlg_t)>& product) {
  int number = 0;
  for (const auto algorithm : {CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2, CUSPARSE_SPGEMM_ALG3}) {
    const std::string name = "cusparse_alg" + std::to_string(++number);
    try {
      product(algorithm);
      contest.contenders.push_back(
          product_contender(name, [=] { return product(algorithm); }, expected, rounding<double>));
    } catch (const weft::Error&) {
      contest.label += name + " fails ";
    }
  }
}

/// A plan's product, which is timed but is no peer.
Contender plan_contender(const std::function<void()>& run, GpuCsr& C, const GpuCsr& expected) {
  const auto check = [=, &C, &expected] {
    weft::set_zero(C.values());
    run();
    weft::axpy(-1, expected.values(), C.values());
    require_near(weft::norm2(C.values()), 0, 0);
  };
  return {.name = "plan", .run = run, .check = check, .is_peer = false};
}

void stage_square(const HostMatrix& source, const Judge& judge) {
  const weft::Cuda gpu;
  const GpuCsr A = weft::copy_to(gpu, source);
  const GpuCsr expected = weft::copy_to(gpu, weft::spgemm(source, source));
  const weft::SpgemmPlan plan(A, A);
  GpuCsr C = plan.multiply(A, A);
  Contest contest{fence_gpu,
                  0,
                  {product_contender(
                       "weft", [&] { return weft::spgemm(A, A); }, expected, 0),
                   plan_contender([&] { plan.multiply(A, A, C); }, C, expected)}};
  add_algorithms(contest, expected,
                 [&](auto algorithm) { return cusparse_product(A, A, algorithm); });
  judge(contest);
}

template <int Width>
void stage_triple(const HostMatrix& source, const Judge& judge) {
  const weft::Cuda gpu;
  const HostMatrix p = prolongator(source, Width);
  const GpuCsr A = weft::copy_to(gpu, source), P = weft::copy_to(gpu, p), R = weft::transpose(P);
  const GpuCsr expected = weft::copy_to(gpu, weft::galerkin_product(source, p));
  weft::TripleProductPlan plan(R, A, P);
  GpuCsr C = plan.multiply(R, A, P);
  Contest contest{fence_gpu,
                  0,
                  {product_contender(
                       "weft", [&] { return weft::triple_product(R, A, P); }, expected, 0),
                   plan_contender([&] { plan.multiply(R, A, P, C); }, C, expected)}};
  add_algorithms(contest, expected, [&](auto algorithm) {
    return cusparse_product(R, cusparse_product(A, P, algorithm), algorithm);
  });
  judge(contest);
}

const Registration add_cuda_spgemm([] {
  if (!weft::Cuda::available()) return;
  const std::vector<Family> matrices = product_families(1);
  add(matrices, {{"spgemm", stage_square}});
  add({matrices[0], matrices[1], matrices[3]}, {{"triple_product", stage_triple<1>}});
  add({matrices[2]}, {{"triple_product", stage_triple<6>}});
});

}  // namespace
}  // namespace bench
