// Estimates properties of a system from its products with pseudo-random probe vectors. Since no
// entry is read, every format, a callable and a distributed matrix get the same answers.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/reductions.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/detail/hash.hpp>
#include <weft/detail/small_array.hpp>
#include <weft/distributed/detail/sums.hpp>
#include <weft/impl/generic/krylov/pass.hpp>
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
  if (system.ranks != nullptr) {
    const VectorView<const T, Space> parts[] = {vectors.on(space)...};
    Norms norms{};
    distributed::SumOps<T, Space>::norms(*system.ranks, parts, norms.at);
    return norms;
  }
  return await<Norms>(space, [&](Norms* own) {
    RealOf<T>* next = own->at;
    (NormOps<T, Space>::norm2("norm2", vectors.on(space), next++), ...);
  });
}

/// Writes the probe vector with that `number`. Its signs and its moduli, from 1/2 to 1, are a
/// hash of the global index, which starts at `first`. Each element is then multiplied by
/// `weights[i]`, if given, which may be `probe`.
template <class T, class Space>
void fill_probe(const char* op, std::int64_t first, int number, VectorView<T, Space> probe,
                const T* weights = nullptr) {
  using R = RealOf<T>;
  assign(
      op, probe, WEFT_LAMBDA(std::int64_t i) {
        const std::uint64_t word =
            hash(static_cast<std::int64_t>(hash(first + i + 1, number) >> 1));
        const R size = mul(static_cast<R>(static_cast<int>(word >> 40) | 1 << 23), R{0x1p-24});
        return mul(word >> 63 != 0 ? size : -size, weights != nullptr ? weights[i] : T{1});
      });
}

template <class T, class Space>
void fill_probe(const char* op, const System<T, Space>& system, int number,
                VectorView<T, Space> probe, const T* weights = nullptr) {
  fill_probe(op, system.first_row(), number, probe, weights);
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

/// |u . F v - F u . v|, under the method's inner product, over the size of such products. It is at
/// the level of rounding errors if F has the method's symmetry. Waits.
template <class T, class Space>
double asymmetry(const MethodTraits& method, const System<T, Space>& system,
                 const AnyOperator<T, Space>& F, VectorView<const T, Space> u,
                 VectorView<const T, Space> v, VectorView<T, Space> product) {
  const bool is_bilinear = ComplexValue<T> && method.symmetry == Symmetry::complex_symmetric;
  // Returns other . F in, and the size of in . F in. Unless F is definite, that product may cancel.
  const auto apply = [&](VectorView<const T, Space> in, VectorView<const T, Space> other) {
    F(in, product);
    if (is_bilinear) conjugate(product, product);
    const T mixed = distributed::dot<T, Space>(system.ranks, other, product);
    if (method.needs_definite)
      return std::pair{mixed,
                       double{modulus(distributed::dot<T, Space>(system.ranks, in, product))}};
    const auto norms = norms_of(system, in, product);
    return std::pair{mixed, double{norms.at[0]} * norms.at[1]};
  };
  const auto [u_Fv, size_v] = apply(v, u);
  const auto [v_Fu, size_u] = apply(u, v);
  return modulus(sub(u_Fv, is_bilinear ? v_Fu : conjugated(v_Fu))) / std::sqrt(size_v) /
         std::sqrt(size_u);
}

}  // namespace weft::detail
