// The triangular solves and the incomplete factors, beside cuSPARSE's.
#include <memory>

#include "support/cusparse.hpp"
#include "support/definite.hpp"
#include "support/gpu_product.hpp"

namespace bench {
namespace {

using Matrix = weft::CsrMatrix<double, weft::Cuda>;
using Vector = weft::Vector<double, weft::Cuda>;

/// x = one triangle of A, inverted, times b.
class VendorTriangle {
 public:
  VendorTriangle(Matrix& A, cusparseFillMode_t side, cusparseDiagType_t diagonal,
                 cusparseOperation_t op, OnGpu<const double> b, OnGpu<double> x)
      : op_(op),
        values_(A.values().data()),
        matrix_(make(cusparseCreateCsr, cusparseDestroySpMat, A.rows(), A.cols(), A.entries(),
                     const_cast<int*>(A.offsets().data()), const_cast<int*>(A.columns().data()),
                     values_, index_32, index_32, from_zero, CUDA_R_64F)),
        b_(make(cusparseCreateConstDnVec, cusparseDestroyDnVec, b.size(), b.data(), CUDA_R_64F)),
        x_(make(cusparseCreateDnVec, cusparseDestroyDnVec, x.size(), x.data(), CUDA_R_64F)) {
    weft::check_cusparse(
        cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_FILL_MODE, &side, sizeof(side)));
    weft::check_cusparse(cusparseSpMatSetAttribute(matrix_.get(), CUSPARSE_SPMAT_DIAG_TYPE,
                                                   &diagonal, sizeof(diagonal)));
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    buffer_ = buffer_of(bytes);
    call(cusparseSpSV_analysis, buffer_->data());
  }

  void solve() const { call(cusparseSpSV_solve); }
  void update() const {
    weft::check_cusparse(
        cusparseSpSV_updateMatrix(handle(), plan_.get(), values_, CUSPARSE_SPSV_UPDATE_GENERAL));
  }

 private:
  template <class Function, class... Last>
  void call(Function function, Last... last) const {
    const double one = 1;
    weft::check_cusparse(function(handle(), op_, &one, matrix_.get(), b_.get(), x_.get(),
                                  CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, plan_.get(), last...));
  }

  cusparseOperation_t op_;
  double* values_;
  std::shared_ptr<cusparseSpMatDescr> matrix_;
  std::shared_ptr<const cusparseDnVecDescr> b_;
  std::shared_ptr<cusparseDnVecDescr> x_;
  std::shared_ptr<cusparseSpSVDescr> plan_ =
      make(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
  std::shared_ptr<weft::Vector<char, weft::Cuda>> buffer_;
};

/// Studies the pattern of `F`, and returns what factors its values in place.
template <class Info, class Size, class Study, class Factor>
std::function<void()> vendor_factoring(Matrix& F, const Info& info, Size size, Study study,
                                       Factor factor) {
  const auto general = make(cusparseCreateMatDescr, cusparseDestroyMatDescr);
  const auto call = [=, A = F.view()](auto function, auto... last) {
    weft::check_cusparse(function(handle(), static_cast<int>(A.rows()),
                                  static_cast<int>(A.entries()), general.get(), A.values().data(),
                                  A.offsets().data(), A.columns().data(), info.get(), last...));
  };
  int bytes = 0;
  call(size, &bytes);
  const auto buffer = buffer_of(bytes);
  call(study, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer->data());
  return [=] { call(factor, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer->data()); };
}

/// The counterpart of `Ilu0` or `Ic0`. Its updates allocate and check nothing.
class VendorFactors {
 public:
  VendorFactors(const Matrix& A, bool cholesky, OnGpu<const double> r, OnGpu<double> z)
      : A_(A),
        factors_(weft::copy_to(A.space(), A)),
        between_(A.space(), A.rows()),
        factor_(cholesky
                    ? vendor_factoring(
                          factors_, make(cusparseCreateCsric02Info, cusparseDestroyCsric02Info),
                          cusparseDcsric02_bufferSize, cusparseDcsric02_analysis, cusparseDcsric02)
                    : vendor_factoring(
                          factors_, make(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info),
                          cusparseDcsrilu02_bufferSize, cusparseDcsrilu02_analysis,
                          cusparseDcsrilu02)),
        first_(factored(), CUSPARSE_FILL_MODE_LOWER,
               cholesky ? CUSPARSE_DIAG_TYPE_NON_UNIT : CUSPARSE_DIAG_TYPE_UNIT, as_it_is, r,
               between_),
        second_(factors_, cholesky ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER,
                CUSPARSE_DIAG_TYPE_NON_UNIT, cholesky ? CUSPARSE_OPERATION_TRANSPOSE : as_it_is,
                between_, z) {}

  void update() {
    weft::copy(A_.values(), factors_.values());
    factor_();
    first_.update();
    second_.update();
  }
  void apply() const {
    first_.solve();
    second_.solve();
  }

 private:
  Matrix& factored() {
    factor_();
    return factors_;
  }

  const Matrix& A_;
  Matrix factors_;
  Vector between_;
  std::function<void()> factor_;
  VendorTriangle first_, second_;
};

enum class Phase : std::uint8_t { set_up, update, apply };

/// Each contender's M must give the host's result.
template <template <class, class> class Factors, bool cholesky, Phase phase>
void stage_factors(const HostMatrix& host, const Judge& judge) {
  const weft::Cuda gpu;
  const Matrix A = weft::copy_to(gpu, host);
  auto on_host = random_vector<double>(A.rows(), 1);
  const Vector r = weft::copy_to(gpu, on_host);
  Factors<double, Host>{host}(on_host, on_host);
  const Vector expected = weft::copy_to(gpu, on_host);
  Vector z(gpu, A.rows());
  Factors<double, weft::Cuda> ours(A);
  auto theirs = std::make_unique<VendorFactors>(A, cholesky, r, z);

  Contest contest{fence_gpu,
                  0,
                  {checked<double>(
                       "weft", [&] { ours(r, z); }, z, expected, 0),
                   checked<double>("cusparse", [&] { theirs->apply(); }, z, expected, 1e-10)}};
  const auto time_instead = [&](int which, const std::function<void()>& run) {
    Contender& contender = contest.contenders[which];
    contender.run = run;
    contender.check = [run, check = contender.check] { run(), check(); };
  };
  if (phase == Phase::update) {
    time_instead(0, [&] { ours.update_values(A); });
    time_instead(1, [&] { theirs->update(); });
  } else if (phase == Phase::set_up) {
    time_instead(0, [&] { ours = Factors<double, weft::Cuda>(A); });
    time_instead(1, [&] { theirs = std::make_unique<VendorFactors>(A, cholesky, r, z); });
  }
  judge(contest);
}

/// CG to 1e-8 with each preconditioner, and its set-up. Jacobi comes first.
void stage_preconditioners(const HostMatrix& host, const Judge& judge) {
  const weft::Cuda gpu;
  const Matrix A = weft::copy_to(gpu, host);
  const auto tuned = weft::tune(A);
  const Vector b = random_on_gpu<double>(A.rows(), 1);
  Vector x(gpu, A.rows());
  Contest contest{fence_gpu, 0, {}};
  const auto enter = [&](const std::string& name, auto make_M) {
    const auto solve = [&, make_M] {
      weft::set_zero(x);
      const auto result = weft::cg(tuned, b, x, make_M());
      require_near(result.residual, 0, 1e-8);
      return static_cast<double>(result.iterations);
    };
    contest.figures[name + "_iterations"] = solve();
    contest.contenders.push_back({.name = name, .run = solve, .is_peer = false});
  };
  enter("jacobi", [&] { return weft::Jacobi(A); });
  enter("block_jacobi", [&] { return weft::BlockJacobi(A, 4); });
  enter("chebyshev", [&] { return weft::Chebyshev(A); });
  enter("sgs", [&] { return weft::SymmetricGaussSeidel(A); });
  enter("ic0", [&] { return weft::Ic0(A); });
  judge(contest);
}

const Registration add_cuda_factors([] {
  if (!weft::Cuda::available()) return;
  // With the hubs of these two, the eliminations are too slow to repeat.
  auto matrices = definite_families(0.25);
  std::erase_if(matrices, [](const Family& f) { return f.name == "rmat" || f.name == "circuit"; });
  add(matrices, {{"ilu0/apply", stage_factors<weft::Ilu0, false, Phase::apply>},
                 {"ilu0/update", stage_factors<weft::Ilu0, false, Phase::update>},
                 {"ilu0/set_up", stage_factors<weft::Ilu0, false, Phase::set_up>},
                 {"ic0/apply", stage_factors<weft::Ic0, true, Phase::apply>},
                 {"ic0/update", stage_factors<weft::Ic0, true, Phase::update>},
                 {"ic0/set_up", stage_factors<weft::Ic0, true, Phase::set_up>}});
  add({generated("poisson3d:128"), generated("hpcg:96"), generated("poisson3d:32")},
      {{"preconditioners", stage_preconditioners}});
});

}  // namespace
}  // namespace bench
