// What the contests on sparse matrices share.
#pragma once

#include <limits>
#include <utility>

#include "support/cusparse_peers.hpp"
#include "support/families.hpp"
#include "support/gpu.hpp"

namespace bench {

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

  /// Adds cuSPARSE's products for one of weft's formats.
  template <class Matrix>
  void add_peers(const Matrix& M, Contest& contest) {
    for (const auto& [name, run] : cusparse_spmv(M.view(), x, y)) {
      contest.contenders.push_back(checked<T>("cusparse_" + name, run, y, expected, rounding<T>));
    }
  }

  /// The bytes are CSR's, whatever the layout.
  Contest against_cusparse(Contender ours) {
    return {fence_gpu,
            csr_bytes() + static_cast<double>(A.rows() + A.cols()) * sizeof(T),
            {std::move(ours), enter("cusparse_alg1", alg1, rounding<T>),
             enter("cusparse_alg2", alg2, rounding<T>)}};
  }

  /// Whether SELL's padding would at most triple the matrix.
  [[nodiscard]] bool suits_sell() const {
    return static_cast<double>(weft::storage_bytes(A, weft::Format::sell)) <= 3 * csr_bytes();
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

using Stage = void (*)(const HostMatrix&, const Judge&);

/// A matrix's contests run one after the other, and share it.
inline void add(const std::vector<Family>& matrices,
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

}  // namespace bench
