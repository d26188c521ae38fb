// Estimates properties of a system from its products with pseudo-random probe vectors. Since no
// entry is read, every format, a callable and a distributed matrix get the same answers.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/detail/hash.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/detail/await.hpp>

namespace weft::detail {

/// Part `k` of `count` work vectors like x. `memory` grows to hold them, and `extra` more values.
template <class T, class Space>
VectorView<T, Space> work_vector(const char* op, Buffer<std::byte, Space>& memory,
                                 VectorView<T, Space> x, std::int64_t k, std::int64_t count,
                                 std::int64_t extra = 0) {
  const std::int64_t n = x.size(), bytes = (count * n + extra) * std::int64_t{sizeof(T)};
  if (memory.size() < bytes) memory = Buffer<std::byte, Space>(op, x.space(), bytes);
  return {Unchecked{}, x.space(), reinterpret_cast<T*>(memory.data()) + k * n,
          k < count ? n : extra, 1};
}

/// The vectors' norms, over all ranks. Waits once.
template <class T, class Space, class... Views>
SmallArray<RealOf<T>, sizeof...(Views)> norms_of(const System<T, Space>& system, Views... vectors) {
  using Norms = SmallArray<RealOf<T>, sizeof...(Views)>;
  const Space space = system.x.space();
  auto norms = await<Norms>(space, [&](Norms* own) {
    RealOf<T>* next = own->at;
    (NormOps<T, Space>::norm2("norm2", vectors.on(space), next++), ...);
  });
  if (system.ranks != nullptr) system.ranks->join_norms(norms.at, sizeof...(Views));
  return norms;
}

/// Writes the probe vector with that `number`. Its signs and its moduli, from 1/2 to 1, are a
/// hash of the global index. Each element is then multiplied by `weights[i]`, if given, which
/// may be `probe`.
template <class T, class Space>
void fill_probe(const char* op, const System<T, Space>& system, int number,
                VectorView<T, Space> probe, const T* weights = nullptr) {
  using R = RealOf<T>;
  const std::int64_t first = system.ranks != nullptr ? system.ranks->first_row : 0;
  assign(
      op, probe, WEFT_LAMBDA(std::int64_t i) {
        const std::uint64_t word =
            hash(static_cast<std::int64_t>(hash(first + i + 1, number) >> 1));
        const R size = mul(static_cast<R>(static_cast<int>(word >> 40) | 1 << 23), R{0x1p-24});
        return mul(word >> 63 != 0 ? size : -size, weights != nullptr ? weights[i] : T{1});
      });
}

/// Estimates the norms of A's rows, from its products with `probes` vectors. Two give the order of
/// magnitude of nearly every row, and 16 give each within about a fifth. Doesn't wait.
template <class T, class Space>
void estimate_row_norms(const char* op, const System<T, Space>& system, int probes,
                        VectorView<T, Space> probe, VectorView<T, Space> product,
                        VectorView<T, Space> norms) {
  using R = RealOf<T>;
  // A row of norm 1 times a probe has a mean modulus of about 0.625.
  const auto share = static_cast<R>(1.6 / probes);
  for (int k = 0; k < probes; ++k) {
    fill_probe(op, system, k, probe);
    system.A(probe, product);
    assign(
        op, norms, WEFT_LAMBDA(std::int64_t i) {
          return T(add(k > 0 ? real_part(norms[i]) : R{0}, mul(share, modulus(product[i]))));
        });
  }
}

/// out = in / norms, and 0 for a row of zeros. out may be in.
template <class T, class Space>
void divide_rows(const char* op, const T* norms, VectorView<const T, Space> in,
                 VectorView<T, Space> out) {
  assign(
      op, out, WEFT_LAMBDA(std::int64_t i) {
        const RealOf<T> norm = real_part(norms[i]);
        return norm > 0 ? div(in[i], norm) : T{};
      });
}

/// |u . F v - F u . v| over the geometric mean of u . F u and v . F v. It is at the level of
/// rounding errors for a Hermitian F. Waits.
template <class T, class Space>
double asymmetry(const System<T, Space>& system, const AnyOperator<T, Space>& F,
                 VectorView<const T, Space> u, VectorView<const T, Space> v,
                 VectorView<T, Space> product) {
  using Dots = SmallArray<T, 4>;
  using Ops = NormOps<T, Space>;
  auto dots = await<Dots>(product.space(), [&](Dots* own) {
    F(v, product);
    Ops::dot(u, product, own->at);
    Ops::dot(v, product, own->at + 1);
    F(u, product);
    Ops::dot(product, v, own->at + 2);
    Ops::dot(product, u, own->at + 3);
  });
  if (system.ranks != nullptr)
    system.ranks->add(reinterpret_cast<RealOf<T>*>(dots.at), ComplexValue<T> ? 8 : 4);
  const auto [u_Fv, v_Fv, Fu_v, Fu_u] = dots.at;
  return modulus(sub(u_Fv, Fu_v)) / std::sqrt(double{modulus(v_Fv)}) /
         std::sqrt(double{modulus(Fu_u)});
}

}  // namespace weft::detail
