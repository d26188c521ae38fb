// Validation, conversion and products for every format, built on the overloads that
// common.hpp lists.
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include <weft/impl/generic/formats/hybrids.hpp>

namespace weft::detail::formats {

template <class Stored>
concept Paired = requires(Stored A) { A.first, A.second; };

template <class T, class Space, class Stored>
void Ops<T, Space, Stored>::validate(const char* op, Space space, const Stored& A) {
  if constexpr (Paired<Stored>) {
    Ops<T, Space, decltype(A.first)>::validate(op, space, A.first);
    Ops<T, Space, decltype(A.second)>::validate(op, space, A.second);
  } else {
    bool has_arrays = true;  // a matrix with no slots may have null ones
    Stored(A).each_array([&](const char* /*name*/, const void* data, std::int64_t count) {
      has_arrays &= count == 0 || data != nullptr;
    });
    if (has_arrays) check(op, space, static_cast<const typename Stored::Pattern&>(A));
  }
}

template <class T, class Space, class Stored>
OwnedCsr<T, Space> Ops<T, Space, Stored>::to_csr(const char* op, Space space, const Stored& A) {
  if constexpr (Paired<Stored>) {
    using First = decltype(A.first);
    const auto first = Ops<T, Space, First>::to_csr(op, space, A.first);
    const auto second = Ops<T, Space, decltype(A.second)>::to_csr(op, space, A.second);
    const std::int64_t count = first.values.size();
    Vector<T, Space> values(space, count + second.values.size(), uninitialized);
    weft::copy(first.values, values.view().slice(0, count));
    weft::copy(second.values, values.view().slice(count, second.values.size()));
    // In HDC the two parts' columns interleave, so their rows are merged to stay sorted.
    const bool merge = std::derived_from<First, Dia> &&
                       PatternOps<Space>::is_canonical(op, first.view()) &&
                       PatternOps<Space>::is_canonical(op, second.view());
    return gather_values(op, PatternOps<Space>::join(op, first.view(), second.view(), merge),
                         values.data());
  } else {
    return gather_values(op, entries_of(op, space, static_cast<const typename Stored::Pattern&>(A)),
                         A.values);
  }
}

template <class T, class Space, class Stored>
void ProductOps<T, Space, Stored>::spmv(const Stored& A, const Spmv<T, Space>& product) {
  if constexpr (Paired<Stored>) {
    using First = ProductOps<T, Space, decltype(A.first)>;
    using Second = ProductOps<T, Space, decltype(A.second)>;
    if (A.first.slots == 0) return Second::spmv(A.second, product);
    First::spmv(A.first, product);
    if (A.second.slots > 0)
      Second::spmv(A.second, {product.alpha, product.x, {T{1}}, product.y, product.y});
  } else {
    A.slots > 0 && A.rows > 0 && A.cols > 0 ? multiply(A, product) : multiply_empty(product);
  }
}

template <class T, class P, class Space>
void build(const Request<Space>& request, const T* values, Arrays<Space>* arrays,
           WithValues<T, P>& out) {
  const char* op = request.op;
  const Space space = request.A.space;
  Builder<P, Space> builder(request);
  out = {builder.pattern};
  if (arrays == nullptr) return;
  if constexpr (requires { builder.explain(); }) {
    const ErrorText error_text = request.whole.value_or(Builder<P, Space>::error_text);
    check_slots(op, error_text, out.slots, request.A.entries(), request.options, builder.explain());
  }
  out.each_array([&]<class U>(const char* /*name*/, const U*& data, std::int64_t count) {
    data = arrays->template add<U>(op, count);
  });
  builder.pattern = out;
  IndexArray<Space> slots(space, request.A.entries(), out.slots);
  builder.write(slots.out());
  RegionOps<Space>::zero(space, region(out.values, out.slots));
  GatherOps<Space>::move(op, space, Indexed::destination, slots.view(),
                         footprint(values, slots.size()), footprint(out.values, out.slots));
}

template <class T, class First, class Second, class Space>
void build(const Request<Space>& request, const T* values, Arrays<Space>* arrays,
           Pair<First, Second>& out) {
  auto parts = split(out.first, request);
  const auto build_part = [&](DerivedPattern<Space>& derived, auto& part) {
    const auto csr = gather_values(request.op, std::move(derived), values);
    build(Request<Space>{request.op, csr.view(), request.options, request.value_bytes,
                         error_text_of_part(out.first)},
          csr.values.data(), arrays, part);
    return part;
  };
  out = {build_part(parts[0], out.first), build_part(parts[1], out.second)};
}

template <class Stored, class Space>
constexpr bool adds_duplicates() {
  if constexpr (Paired<Stored>) {
    return adds_duplicates<decltype(Stored::first), Space>();
  } else {
    return Builder<typename Stored::Pattern, Space>::adds_duplicates;
  }
}

template <class T, class Space, class Stored>
Stored BuildOps<T, Space, Stored>::from_csr(const char* op, const AnyCsr<T, Space>& A,
                                            const ConvertOptions& options, Arrays<Space>* arrays) {
  check_shape(op, A.rows, A.cols);
  const auto from = [&](const AnyCsr<T, Space>& csr) {
    Stored out{};
    build(Request<Space>{op, csr, options, sizeof(T)}, csr.values, arrays, out);
    return out;
  };
  return adds_duplicates<Stored, Space>() ? on_canonical(op, A, from) : from(A);
}

template <class T, class Space, class Stored>
Stored BuildOps<T, Space, Stored>::as_owned(const char* op, const Stored& A,
                                            Arrays<Space>& arrays) {
  if constexpr (std::same_as<Stored, Hyb<T>>) {
    return {A.first, BuildOps<T, Space, WithValues<T, Coo>>::as_owned(op, A.second, arrays)};
  } else if constexpr (std::same_as<Stored, WithValues<T, Coo>>) {
    return A.has_offsets ? A
                         : from_csr(op, Ops<T, Space, Stored>::to_csr(op, arrays.space(), A).view(),
                                    {}, &arrays);
  } else {
    return A;
  }
}

}  // namespace weft::detail::formats
