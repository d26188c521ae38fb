// Every product of a tuned matrix against the same product of its CSR source, for each value type
// and space. The names are SPACE/grid/TYPE/PRODUCT/FAMILY.
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "support/compare.hpp"
#include "support/families.hpp"

namespace bench {
namespace {

template <class T, class Space>
weft::Vector<T, Space> random_values(Space space, std::int64_t size, int seed) {
  using R = weft::RealOf<T>;
  auto parts = random_vector<R>(size * (std::same_as<T, R> ? 1 : 2), seed);
  return weft::copy_to(space,
                       weft::VectorView<T, Host>(Host{}, reinterpret_cast<T*>(parts.data()), size));
}

template <class T, class Space>
struct Matrices {
  Matrices(Space space, const HostMatrix& source)
      : offsets(weft::copy_to(space, source.offsets())),
        columns(weft::copy_to(space, source.columns())),
        values(random_values<T>(space, source.entries(), 0)),
        csr(space, source.rows(), source.cols(), source.entries(), offsets.data(), columns.data(),
            values.data()) {}

  weft::Vector<int, Space> offsets, columns;
  weft::Vector<T, Space> values;
  weft::CsrView<const T, Space> csr;
  weft::TunedMatrix<T, Space> tuned = weft::tune(csr);
};

std::pair<std::string, std::shared_ptr<void>>& last_made() {
  static std::pair<std::string, std::shared_ptr<void>> made;
  return made;
}

/// `multiply(A, x, y)` gets `width` values of `V` for each column and row of A.
template <class V, class T, class Space, class Multiply>
void stage_product(const Matrices<T, Space>& A, int width, const Multiply& multiply,
                   const Judge& judge) {
  const Space space = A.csr.space();
  const auto x = random_values<V>(space, width * A.csr.cols(), 1);
  weft::Vector<V, Space> y(space, width * A.csr.rows()), expected(space, y.size());
  multiply(A.csr, x.view(), expected.view());
  const auto run = [&] { multiply(A.tuned, x.view(), y.view()); };
  const auto check = [&] {
    run();
    weft::axpy(-1, expected, y);
    require_near(weft::norm2(y), 0, 0);
  };
  judge(
      {.fence = [space] { space.fence(); },
       .bytes = 0,
       .contenders = {{"weft", run, check}, {"csr", [&] { multiply(A.csr, x.view(), y.view()); }}},
       .label = A.tuned.describe().layout});
}

template <class T, class Space>
void add_products(const std::string& group, Space space, const Family& family) {
  const auto add = [&]<class V>(const char* product, V /*type*/, int width, auto multiply) {
    add_contest(group + product, family.name, [=](const Judge& judge) {
      // The products of one matrix run one after the other, and share it.
      auto& [name, shared] = last_made();
      if (std::exchange(name, group + family.name) != group + family.name) {
        shared.reset();
        shared = std::make_shared<Matrices<T, Space>>(space, family.make());
      }
      stage_product<V>(*static_cast<Matrices<T, Space>*>(shared.get()), width, multiply, judge);
    });
  };
  const auto spmv = [](const auto& A, auto x, auto y) { weft::spmv(A, x, y); };
  const auto spmm = [](int width, weft::Layout layout) {
    return [=](const auto& A, auto x, auto y) {
      weft::spmm(
          A, weft::DenseMatrixView<const T, Space>(x.space(), x.data(), {A.cols(), width}, layout),
          weft::DenseMatrixView<T, Space>(y.space(), y.data(), {A.rows(), width}, layout));
    };
  };
  add("spmv", T{}, 1, spmv);
  if constexpr (!std::same_as<T, weft::detail::Double<T>>)
    add("mixed", weft::detail::Double<T>{}, 1, spmv);
  add("strided", T{}, 2, [](const auto& A, auto x, auto y) {
    weft::spmv(A, x.slice(0, A.cols(), 2), y.slice(0, A.rows(), 2));
  });
  add("spmm_by_rows", T{}, 8, spmm(8, weft::Layout::row_major));
  add("spmm_by_columns", T{}, 3, spmm(3, weft::Layout::column_major));
}

template <class Space>
void add_grid(const std::string& name, Space space, double share) {
  for (const Family& family : families(share)) {
    add_products<float>(name + "/grid/float/", space, family);
    add_products<double>(name + "/grid/double/", space, family);
    add_products<weft::Complex<float>>(name + "/grid/complex_float/", space, family);
    add_products<weft::Complex<double>>(name + "/grid/complex_double/", space, family);
  }
}

const Registration add_tuned_grid([] {
#if WEFT_HAS_CUDA
  if (weft::Cuda::available()) add_grid("cuda", weft::Cuda{}, 0.25);
#endif
  add_grid("host", Host{}, 1.0 / 16);
});

}  // namespace
}  // namespace bench
