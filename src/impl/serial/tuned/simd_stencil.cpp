// The product of a real stencil matrix and a contiguous x.
#include <cstdint>

#include <weft/impl/serial/simd/dispatch.hpp>
#include <weft/impl/serial/simd/pack.hpp>
#include <weft/impl/serial/tuned/parts.hpp>

namespace weft::detail::simd {
namespace {

/// Sums the 32 rows from `row` on. `values_of(diagonal, i)` loads the values of the pack that
/// starts at `row + i`. Returns false if a diagonal enters or leaves the matrix in these rows.
template <int Width, class T, class Stored, class ValuesOf>
bool sum_group(const stencil::Matrix<Stored>& A, std::int64_t row, const T* x, T* sums,
               const ValuesOf& values_of) {
  using P = Pack<T, Width>;
  using Bits = decltype(Pack<Stored, Width>{} < Pack<Stored, Width>{});
  using Mask = decltype(P{} < P{});
  const stencil::Pattern& pattern = A.pattern;
  LaneSums<T, Width> group;
  for (int d = 0; d < pattern.diagonals; ++d) {
    const std::int64_t column = row + pattern.offsets[d];
    if (column < 0 || column + lanes > pattern.cols) [[unlikely]] {
      if (column > -lanes && column < pattern.cols) return false;
      continue;
    }
    const Stored* diagonal = A.values + pattern.starts[d];
    unrolled<lanes / Width>([&](auto p) {
      const Pack<Stored, Width> values = values_of(diagonal, p * Width);
      const Mask bits = __builtin_convertvector(reinterpret_cast<Bits>(values), Mask);
      const P terms = __builtin_convertvector(values, P) * load<P>(x + column + p * Width);
      // No sum is ever -0, so the +0 of a hole changes no bit.
      group.packs[p] += bits == -1 ? P{} : terms;
    });
  }
  group.store_to(sums);
  return true;
}

/// `sum_group`, with the loads that suit the kinds of its rows.
template <int Width, class T, class Stored>
bool sum_group(const stencil::Matrix<Stored>& A, std::int64_t row, const T* x, T* sums) {
  using Values = Pack<Stored, Width>;
  const std::int64_t place = A.pattern.place_of(row);
  if (A.pattern.kinds != nullptr) {
    using Kinds = Pack<std::int32_t, Width>;
    const std::int32_t* kinds = A.pattern.kinds + row;
    Kinds differ{}, skip{};
    unrolled<lanes / Width>([&](auto p) {
      const Kinds past = load<Kinds>(kinds + p * Width) - kinds[0];
      differ |= past;
      skip |= past ^ pack_of<Kinds>([=](int i) { return p * Width + i; });
    });
    if (is_zero(differ)) {
      return sum_group<Width>(
          A, row, x, sums, [=](const Stored* values, int) { return splat<Values>(values[place]); });
    }
    if (!is_zero(skip)) {
      return sum_group<Width>(A, row, x, sums, [=](const Stored* values, int i) {
        return gather<Values>(values, kinds + i);
      });
    }
  }
  return sum_group<Width>(A, row, x, sums, [=](const Stored* values, int i) {
    constexpr int bytes = sizeof(Stored);
    if (i * bytes % cache_line == 0) prefetch(values, place + i + 512 / bytes);
    return load<Values>(values + place + i);
  });
}

}  // namespace

template <Real T, Real Stored>
void VectorProducts<T, Stored>::sum(const stencil::Matrix<Stored>& A, std::int64_t part, const T* x,
                                    std::int64_t /*size*/, T* sums) {
  const std::int64_t first = part * leaf_size;
  const int count = leaf_length(A.pattern.rows - first);
  dispatch([=, &A]<int Size>(Register<Size>) {
    for (int done = 0; done < count; done += lanes) {
      if (done + lanes <= count && sum_group<Size / sizeof(T)>(A, first + done, x, sums + done))
        continue;
      for (int i = done; i < min(count, done + lanes); ++i) {
        T sum = 0;
        stencil::walk_row(A.pattern, A.values, first + i,
                          [&](std::int64_t column, T value) { sum += value * x[column]; });
        sums[i] = sum;
      }
    }
  });
}

template void VectorProducts<float, float>::sum(const stencil::Matrix<float>&, std::int64_t,
                                                const float*, std::int64_t, float*);
template void VectorProducts<double, float>::sum(const stencil::Matrix<float>&, std::int64_t,
                                                 const double*, std::int64_t, double*);
template void VectorProducts<double, double>::sum(const stencil::Matrix<double>&, std::int64_t,
                                                  const double*, std::int64_t, double*);

}  // namespace weft::detail::simd
