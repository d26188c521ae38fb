// Gather and scatter of any element type by 32-bit or 64-bit indices, on the output's space.
// Neither waits or allocates. Sizes that disagree throw DimensionError, and any overlap with the
// output ArgumentError. On a host space, an index out of range throws ArgumentError before anything
// is written. A device skips that element, and the next call that waits for the space throws.
#pragma once

#include <cstdint>

#include <weft/dense/detail/index_checks.hpp>
#include <weft/dense/detail/operands.hpp>
#include <weft/dense/vector_view.hpp>
#include <weft/primitives/any_indices.hpp>
#include <weft/space/detail/deferred_error.hpp>

namespace weft {

namespace detail {

/// Which side the indices address: the source in a gather, and the destination in a scatter.
enum class Indexed : std::uint8_t { source, destination };

template <class Space>
struct GatherOps {
  static void move(const char* op, Space space, Indexed side, AnyIndices indices,
                   const Footprint& from, const Footprint& to, ErrorSink errors = {});
};

template <class X, class I, class Out>
void move_indexed(const char* op, Indexed side, X x, const I& index_vector, Out out) {
  using Space = SpaceOf<Out>;
  const bool gathers = side == Indexed::source;
  const AnyIndices indices = any_indices(op, "indices", index_vector, out.space());
  assert_same_type<ValueOf<X>, ValueOf<Out>>();
  check_same_device(op, "x", x.space(), "the output", out.space());
  check_same_size(op, "indices", indices.size, gathers ? "the output" : "x",
                  gathers ? out.size() : x.size());
  check_disjoint(op, "x", footprint(x), "the output", footprint(out));
  check_disjoint<Footprint>(op, "indices", indices, "the output", footprint(out));
  if constexpr (HostSpace<Space>) {
    IndexChecks<Space>::below(op, out.space(), indices, gathers ? x.size() : out.size());
  }
  const ErrorWatch<Space> watch(op, out.space());
  GatherOps<Space>::move(op, out.space(), side, indices, footprint(x), footprint(out),
                         watch.sink());
}

/// A gather or a scatter without checks, for operands that the library has made.
template <class X, class I, class Out>
void gather_unchecked(const char* op, X x, const I& indices, Out out,
                      Indexed side = Indexed::source) {
  if (indices.empty()) return;
  GatherOps<SpaceOf<Out>>::move(op, out.space(), side, footprint(indices.view()), footprint(x),
                                footprint(out));
}

}  // namespace detail

/// out[i] = x[indices[i]].
template <VectorLike X, VectorLike I, VectorLike Out>
void gather(const X& x, const I& indices, Out&& out) {
  detail::move_indexed("gather", detail::Indexed::source, detail::input(x), indices,
                       detail::output(out));
}

/// out[indices[i]] = x[i]. The indices must be distinct. Other elements keep their values.
template <VectorLike X, VectorLike I, VectorLike Out>
void scatter(const X& x, const I& indices, Out&& out) {
  detail::move_indexed("scatter", detail::Indexed::destination, detail::input(x), indices,
                       detail::output(out));
}

/// Throws ArgumentError, which names the first bad index, unless all lie in `[0, size)`. Waits.
template <VectorLike I>
void validate_indices(const I& indices, std::int64_t size) {
  const char* op = "validate_indices";
  detail::IndexChecks<detail::SpaceOf<I>>::below(
      op, indices.space(), detail::any_indices(op, "indices", indices, indices.space()), size);
}

}  // namespace weft
