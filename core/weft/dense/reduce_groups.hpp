// Segmented reductions, load-balanced for groups of any sizes. Each result has the bits of `reduce`
// over its group alone, and an empty group gives the identity. `ArgMin` and `ArgMax` report indices
// of `x`. On `Cuda`, all but `Sum`, `Min` and `Max` of a vector of numbers need nvcc. Sizes that
// disagree throw DimensionError, and an output that overlaps an input ArgumentError.
#pragma once

#include <cstdint>

#include <weft/dense/detail/folds.hpp>
#include <weft/dense/detail/index_checks.hpp>
#include <weft/dense/gather.hpp>
#include <weft/dense/sequence.hpp>
#include <weft/dense/sort.hpp>
#include <weft/dense/vector.hpp>
#include <weft/primitives/any_indices.hpp>
#include <weft/space/detail/deferred_error.hpp>

namespace weft {

namespace detail {

template <class Space>
struct Binned {
  Vector<std::int64_t, Space> order;    // the elements by bin, and last those that have none
  Vector<std::int64_t, Space> offsets;  // where each bin begins in `order`
};

template <class Space>
struct BinOps {
  static Binned<Space> sort(const char* op, Space space, AnyIndices bins, std::int64_t count);
};

template <class Term>
struct Reordered {
  Term term;
  const std::int64_t* order;
  WEFT_HOST_DEVICE auto operator()(std::int64_t i) const { return term(order[i]); }
};

template <class Space>
AnySegments segments_of(const Vector<std::int64_t, Space>& offsets, std::int64_t values) {
  return {offsets.size() - 1, values, 0, footprint(offsets.view())};
}

}  // namespace detail

/// Waits, and throws ArgumentError unless `offsets` rise from 0 to `size`. The message names the
/// first bad offset.
template <VectorLike Offsets>
void validate_offsets(const Offsets& offsets, std::int64_t size) {
  const char* op = "validate_offsets";
  if (offsets.size() == 0) detail::fail<ArgumentError>(op, ": there are none; the first is 0");
  detail::IndexChecks<detail::SpaceOf<Offsets>>::rising(
      op, offsets.space(), detail::any_indices(op, "offsets", offsets, offsets.space()), size);
}

/// What `reduce_by_key` returns: a key and a value for each run.
template <class Key, class T, class Space>
struct Runs {
  Vector<Key, Space> keys;
  Vector<T, Space> values;
};

inline namespace WEFT_DETAIL_COMPILER {

/// out[b] = the reduction of block `b` of `x`, which is cut every `length` elements. The last block
/// may be shorter. Queued on the output's space; doesn't wait.
template <Source X, Reducer R, VectorLike Out>
void reduce_blocks(const X& x, std::int64_t length, const R& reducer, Out&& out) {
  const char* op = "reduce_blocks";
  if (length < 1) detail::fail<ArgumentError>(op, ": the length is ", length, "; the least is 1");
  const std::int64_t blocks = div_up(x.size(), length);
  if (out.size() != blocks) {
    detail::fail<DimensionError>(op, ": ", x.size(), " elements make ", blocks, " blocks of ",
                                 length, ", but the output has ", out.size(), " elements");
  }
  detail::check_fold<R>(op, detail::input(x), out.view());
  detail::fold_segments(op, {blocks, x.size(), detail::min(length, x.size())}, detail::input(x),
                        reducer, detail::output(out));
}

/// out[s] = the reduction of `x` from `offsets[s]` up to `offsets[s + 1]`. The offsets must rise
/// from 0 to `x.size()`. If they don't, a host space throws ArgumentError, and on a device the next
/// call that waits does. Queued on the output's space.
template <Source X, VectorLike Offsets, Reducer R, VectorLike Out>
void reduce_segments(const X& x, const Offsets& offsets, const R& reducer, Out&& out) {
  using Space = detail::SpaceOf<Out>;
  const char* op = "reduce_segments";
  const detail::AnyIndices starts = detail::any_indices(op, "offsets", offsets, out.space());
  if (starts.size != out.size() + 1) {
    detail::fail<DimensionError>(op, ": ", out.size(), " outputs need ", out.size() + 1,
                                 " offsets, but there are ", starts.size);
  }
  detail::check_fold<R>(op, detail::input(x), out.view());
  detail::check_disjoint<detail::Footprint>(op, "offsets", starts, "the output",
                                            detail::footprint(out.view()));
  if (HostSpace<Space> || (out.size() == 0 && x.size() > 0))
    detail::IndexChecks<Space>::rising(op, out.space(), starts, x.size());
  if (out.size() == 0) return;
  const detail::ErrorWatch<Space> watch(op, out.space());
  detail::fold_segments(op, {out.size(), x.size(), 0, starts, watch.sink()}, detail::input(x),
                        reducer, detail::output(out));
}

/// Reduces `x` over each run of equal keys, which are of a type that `sort` takes. Sort first to
/// make one run of each key. Runs on the keys' space, allocates, and waits.
template <VectorLike Keys, Source X, Reducer R>
[[nodiscard]] Runs<detail::ValueOf<Keys>, typename R::value_type, detail::SpaceOf<Keys>>
reduce_by_key(const Keys& keys, const X& x, const R& reducer) {
  const char* op = "reduce_by_key";
  detail::check_conform(op, "keys", keys.view(), "x", detail::input(x));
  const auto offsets = detail::key_ops<Keys>().runs(op, keys.view());
  const std::int64_t count = offsets.size() - 1;
  decltype(reduce_by_key(keys, x, reducer)) runs{{keys.space(), count, uninitialized},
                                                 {keys.space(), count, uninitialized}};
  detail::gather_unchecked(op, keys.view(), offsets.view().slice(0, count), runs.keys.view());
  detail::fold_segments(op, detail::segments_of(offsets, x.size()), detail::input(x), reducer,
                        runs.values.view());
  return runs;
}

/// out[b] = the reduction of those x[i] whose `bins[i]` is `b`, in input order and without atomics.
/// An element whose bin is outside the output is left out. Queued on the output's space; allocates,
/// and doesn't wait.
template <VectorLike Bins, Source X, Reducer R, VectorLike Out>
void reduce_by_bin(const Bins& bins, const X& x, const R& reducer, Out&& out) {
  using Space = detail::SpaceOf<Out>;
  const char* op = "reduce_by_bin";
  const auto in = detail::input(x);
  const Space space = out.space();
  const detail::AnyIndices indices = detail::any_indices(op, "bins", bins, space);
  detail::check_same_size(op, "bins", bins.size(), "x", x.size());
  detail::check_fold<R>(op, in, out.view());
  detail::check_disjoint<detail::Footprint>(op, "bins", indices, "the output",
                                            detail::footprint(out.view()));
  const auto binned = detail::BinOps<Space>::sort(op, space, indices, out.size());
  const auto fold = [&](const auto& sorted) {
    detail::fold_segments(op, detail::segments_of(binned.offsets, x.size()), sorted,
                          detail::for_lifted(reducer), detail::output(out));
  };
  if constexpr (requires { requires detail::CompiledScan<R, detail::ValueOf<X>>; }) {
    Vector<detail::ValueOf<X>, Space> sorted(space, x.size(), uninitialized);
    detail::gather_unchecked(op, in, binned.order, sorted.view());
    fold(detail::input(sorted));
  } else {
    using Term = detail::Lifted<R, std::remove_const_t<decltype(in)>>;
    fold(weft::sequence(space, x.size(),
                        detail::Reordered<Term>{{reducer, in}, binned.order.data()}));
  }
}

}  // namespace WEFT_DETAIL_COMPILER
}  // namespace weft
