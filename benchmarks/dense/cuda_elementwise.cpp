// The bandwidth of element-wise operations on 2^27 elements, against a copy.
#include "support/gpu.hpp"

namespace bench {
namespace {

/// `call(x, y, z)` reads or writes `passes` vectors, and leaves its result in z.
template <class T, class Call>
void add_elementwise(const std::string& name, double passes, Call call) {
  add_contest(sizeof(T) == 8 ? "cuda/elementwise/double" : "cuda/elementwise/float", name,
              [=](const Judge& judge) {
                constexpr std::int64_t n = std::int64_t{1} << 27;
                const auto x = random_on_gpu<T>(n, 1), y = random_on_gpu<T>(n, 2);
                auto z = random_on_gpu<T>(n, 3);
                const auto check = [&] {
                  const auto head = [](const auto& v) {
                    return weft::copy_to(Host{}, v.view().slice(0, 1 << 16));
                  };
                  auto expected = head(z);
                  call(head(x), head(y), expected);
                  call(x, y, z);
                  weft::axpy(-1, head(z), expected);
                  require_near(weft::norm_inf(expected), 0, 0);
                };
                judge({fence_gpu,
                       passes * sizeof(T) * n,
                       {{"weft", [&] { call(x, y, z); }, check}, copy_yardstick()}});
              });
}

template <class T>
void add_all() {
  add_elementwise<T>("fill", 1, [](const auto&, const auto&, auto& z) { weft::fill(z, 2); });
  add_elementwise<T>("iota", 1, [](const auto&, const auto&, auto& z) { weft::iota(z); });
  add_elementwise<T>("scale", 2, [](const auto&, const auto&, auto& z) { weft::scale(-1, z); });
  add_elementwise<T>("abs", 2, [](const auto& x, const auto&, auto& z) { weft::abs(x, z); });
  add_elementwise<T>("reciprocal", 2,
                     [](const auto& x, const auto&, auto& z) { weft::reciprocal(x, z); });
  add_elementwise<T>("axpby", 3,
                     [](const auto& x, const auto&, auto& z) { weft::axpby(2, x, 0.5, z); });
  add_elementwise<T>("multiply", 3,
                     [](const auto& x, const auto& y, auto& z) { weft::multiply(x, y, z); });
  add_elementwise<T>("divide", 3,
                     [](const auto& x, const auto& y, auto& z) { weft::divide(x, y, z); });
}

const Registration add_cuda_elementwise([] {
  if (!weft::Cuda::available()) return;
  add_all<double>();
  add_all<float>();
});

}  // namespace
}  // namespace bench
