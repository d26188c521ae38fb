#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <weft/dense/array.hpp>
#include <weft/formats/csr_variants.hpp>
#include <weft/formats/detail/owner.hpp>
#include <weft/formats/options.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft {

namespace detail {

template <class T, class Space>
struct DenseConvertOps {
  static OwnedCsr<T, Space> to_csr(const char* op, DenseMatrixView<const T, Space> A);
  static DenseMatrix<T, Space> from_csr(const char* op, const AnyCsr<T, Space>& A,
                                        const ConvertOptions& options);
};

template <class Result, class T, class Space>
Result from_csr(const char* op, const AnyCsr<T, Space>& A, const ConvertOptions& options) {
  if constexpr (CsrLike<Result>) {
    return adopt<Result>(op, owned_copy(op, A));
  } else if constexpr (std::same_as<Result, DenseMatrix<T, Space>>) {
    return DenseConvertOps<T, Space>::from_csr(op, A, options);
  } else if constexpr (std::same_as<Result, TunedMatrix<T, Space>>) {
    return {Unchecked{}, A, {}, Choice::best};
  } else {
    static_assert(FormatLike<Result>,
                  "weft: convert makes a matrix of one format. For a choice at run time, write "
                  "DynamicMatrix(A, format)");
    formats::Arrays arrays(A.space);
    const auto stored = formats::BuildOpsFor<Result>::from_csr(op, A, options, &arrays);
    return {Unchecked{}, stored, std::move(arrays)};
  }
}

template <class A>
concept Convertible = MatrixLike<A> || DenseMatrixLike<A>;

/// `on_csr` for the source of a conversion to `Result`, which may also be a dense matrix.
template <class Result, Convertible Source, class Use>
auto on_converted(const Source& A, const Use& use) {
  using T = ValueOf<Source>;
  using Space = SpaceOf<Source>;
  static_assert(std::same_as<ValueOf<Result>, T> && std::same_as<SpaceOf<Result>, Space>,
                "weft: a conversion changes the format alone. copy_to changes the space, and CSR's "
                "value type");
  if constexpr (DenseMatrixLike<Source>) {
    auto result = use(DenseConvertOps<T, Space>::to_csr("convert", A.view()).view());
    A.space().fence();
    return result;
  } else {
    return on_csr(A, use);
  }
}

}  // namespace detail

/// `A`, sparse or dense, as a new matrix of the type `Result`, which must have A's value type and
/// space. A dense matrix's zeros are left out, and a sparse one's stay. Runs on A's space,
/// validates a view, allocates, and waits. Throws LimitError, before it allocates the result, if
/// that would store more than `options.max_slots` or outgrow its indices.
template <class Result, detail::Convertible Source>
[[nodiscard]] Result convert(const Source& A, const ConvertOptions& options = {}) {
  const char* op = "convert";
  detail::formats::check_options(op, options);
  return detail::on_converted<Result>(A, [&](const detail::AnyCsrOf<Source>& csr) {
    return detail::from_csr<Result>(op, csr, options);
  });
}

/// A variant of CSR has no owner, so its copy on `space` is a plain `CsrMatrix`. Waits.
template <ExecutionSpace Space, detail::FormatLike View>
  requires detail::formats::RowWise<View>
[[nodiscard]] auto copy_to(Space space, const View& A) {
  const auto plain = weft::convert<detail::CsrFor<View>>(A);
  auto copy = weft::copy_to(space, plain);
  space.fence();
  return copy;
}

/// `convert` by the format's template: `convert<EllMatrix>(A)`. CSR keeps its index types.
template <template <class...> class Target, detail::Convertible Source>
[[nodiscard]] auto convert(const Source& A, const ConvertOptions& options = {}) {
  using Result = Target<detail::ValueOf<Source>, detail::SpaceOf<Source>>;
  return weft::convert<std::conditional_t<CsrLike<Result>, detail::CsrFor<Source>, Result>>(
      A, options);
}

}  // namespace weft
