// The CSR product with no set-up, against preprocessed cuSPARSE.
#include "families.hpp"
#include "gpu.hpp"

namespace bench {
namespace {

template <class T>
void stage_product(const HostMatrix& source, const Judge& judge) {
  const weft::Cuda gpu;
  weft::Vector<T, Host> values(Host{}, source.entries(), weft::uninitialized);
  weft::for_each(Host{}, values.size(),
                 [&](std::int64_t k) { values[k] = static_cast<T>(source.values()[k]); });
  const weft::CsrView host(Host{}, source.rows(), source.cols(), source.entries(),
                           source.offsets().data(), source.columns().data(), values.data());
  const auto host_x = random_vector<T>(host.cols(), 1);
  weft::Vector<T, Host> host_y(Host{}, host.rows());
  weft::spmv(host, host_x, host_y);

  const auto A = weft::copy_to(gpu, host);
  const auto x = weft::copy_to(gpu, host_x);
  const auto expected = weft::copy_to(gpu, host_y);
  weft::Vector<T, weft::Cuda> y(gpu, A.rows());
  const auto contender = [&](const char* name, const auto& M, double tolerance) {
    const auto run = [&] { weft::spmv(M, x, y); };
    return Contender{name, run, [&, run, tolerance] {
                       weft::fill(y, std::numeric_limits<T>::quiet_NaN());
                       run();
                       weft::axpy(-1, expected, y);
                       require_near(weft::norm2(y), 0, tolerance * weft::norm2(expected));
                     }};
  };

  const weft::CusparseMatrix alg1(A, weft::CusparseAlgorithm::alg1);
  const weft::CusparseMatrix alg2(A, weft::CusparseAlgorithm::alg2);
  const double rounding = 1000 * std::numeric_limits<T>::epsilon();
  const double bytes = static_cast<double>(A.entries() + A.rows()) * (sizeof(T) + sizeof(int)) +
                       static_cast<double>(A.cols()) * sizeof(T);
  judge({fence_gpu,
         bytes,
         {contender("weft", A, 0), contender("cusparse_alg1", alg1, rounding),
          contender("cusparse_alg2", alg2, rounding), copy_yardstick()}});
}

const Registration registration([] {
  if (!weft::Cuda::available()) return;
  // A family's two contests run one after the other, and share the matrix.
  static HostMatrix matrix;
  static std::string made;
  for (const Family& family : families()) {
    const auto source = [family]() -> const HostMatrix& {
      if (std::exchange(made, family.name) != family.name) matrix = family.make();
      return matrix;
    };
    add_contest("cuda/csr/double", family.name,
                [source](const Judge& judge) { stage_product<double>(source(), judge); });
    add_contest("cuda/csr/float", family.name,
                [source](const Judge& judge) { stage_product<float>(source(), judge); });
  }
});

}  // namespace
}  // namespace bench
