// The sparse products and their set-up, against preprocessed cuSPARSE.
#include <limits>
#include <utility>

#include "cusparse_peers.hpp"
#include "families.hpp"
#include "gpu.hpp"
#include "problems.hpp"
#include "real_matrices.hpp"

namespace bench {
namespace {

template <class T>
constexpr double rounding = 1000 * std::numeric_limits<T>::epsilon();

/// `run` must fill `out` with `expected`, to within `tolerance` of its norm.
template <class T>
Contender checked(const std::string& name, const std::function<void()>& run, OnGpu<T> out,
                  const weft::Vector<T, weft::Cuda>& expected, double tolerance) {
  return {name, run, [=, &expected] {
            weft::fill(out, std::numeric_limits<T>::quiet_NaN());
            run();
            weft::axpy(-1, expected, out);
            require_near(weft::norm2(out), 0, tolerance * weft::norm2(expected));
          }};
}

/// A matrix and its product on the GPU, with the host's result to check against.
template <class T>
struct Product {
  explicit Product(const HostMatrix& source)
      : values(weft::copy_to<T>(Host{}, source.values())),
        host(Host{}, source.rows(), source.cols(), source.entries(), source.offsets().data(),
             source.columns().data(), values.data()) {
    const auto host_x = random_vector<T>(host.cols(), 1);
    weft::Vector<T, Host> host_y(Host{}, host.rows());
    weft::spmv(host, host_x, host_y);
    x = weft::copy_to(gpu, host_x);
    expected = weft::copy_to(gpu, host_y);
  }

  template <class Matrix>
  Contender enter(const char* name, const Matrix& M, double tolerance = 0) {
    return checked<T>(name, [&] { weft::spmv(M, x, y); }, y, expected, tolerance);
  }

  /// The bytes are CSR's, whatever the layout.
  Contest against_cusparse(Contender ours) {
    return {fence_gpu,
            csr_bytes() + static_cast<double>(A.rows() + A.cols()) * sizeof(T),
            {std::move(ours), enter("cusparse_alg1", alg1, rounding<T>),
             enter("cusparse_alg2", alg2, rounding<T>)}};
  }

  [[nodiscard]] double csr_bytes() const {
    return static_cast<double>(A.entries()) * (sizeof(T) + sizeof(int)) +
           static_cast<double>(A.rows() + 1) * sizeof(int);
  }

  weft::Cuda gpu;
  weft::Vector<T, Host> values;
  weft::CsrView<const T, Host> host;
  weft::CsrMatrix<T, weft::Cuda> A = weft::copy_to(gpu, host);
  weft::CusparseMatrix<T> alg1{A, weft::CusparseAlgorithm::alg1};
  weft::CusparseMatrix<T> alg2{A, weft::CusparseAlgorithm::alg2};
  weft::Vector<T, weft::Cuda> x, expected, y{gpu, A.rows()};
};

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

void stage_sell(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  const auto tuned = weft::tune(p.A);
  Contest contest = p.against_cusparse(p.enter("weft", tuned));
  if (const auto sell = cusparse_sell<double>(p.host, p.x, p.y)) {
    contest.contenders.push_back(
        checked<double>("cusparse_sell", sell, p.y, p.expected, rounding<double>));
  }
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
    const std::string order = layout == weft::Layout::row_major ? "row" : "col";
    const auto enter = [&](const std::string& name, const std::function<void()>& run,
                           double tolerance, bool peer) {
      contest.contenders.push_back(
          checked<double>(name + "_" + order, run, Y.flat(), right, tolerance));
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

using Stage = void (*)(const HostMatrix&, const Judge&);

/// A matrix's contests run one after the other, and share it.
void add(const std::vector<Family>& matrices,
         const std::vector<std::pair<std::string, Stage>>& stages) {
  static HostMatrix matrix;
  static std::string made;
  for (const Family& family : matrices) {
    const std::string key = stages.front().first + family.name;
    for (const auto& [group, stage] : stages) {
      add_contest("cuda/" + group, family.name, [family, key, run = stage](const Judge& judge) {
        if (std::exchange(made, key) != key) matrix = family.make();
        run(matrix, judge);
      });
    }
  }
}

Family generated(const char* name) {
  return {name, [name] {
            return weft::copy_to(Host{}, problems::Problem::parse(name).value().generate());
          }};
}

const Registration registration([] {
  if (!weft::Cuda::available()) return;
  add(families(), {{"csr/double", stage_csr<double>},
                   {"csr/float", stage_csr<float>},
                   {"tuned/double", stage_tuned<double>},
                   {"tuned/float", stage_tuned<float>},
                   {"with_sell", stage_sell},
                   {"tune", stage_tune},
                   {"update_values", stage_update},
                   {"residual", stage_residual},
                   {"spmm", stage_spmm}});
  add(real_matrices(40'000'000),
      {{"tiled/double", stage_tuned<double>}, {"tiled/float", stage_tuned<float>}});
  add(real_matrices(1), {{"real/double", stage_tuned<double>}, {"real/float", stage_tuned<float>}});
  add({generated("poisson3d:200"), generated("hpcg:128")},
      {{"constant/double", stage_tuned<double>}, {"constant/float", stage_tuned<float>}});
});

}  // namespace
}  // namespace bench
