// `RegionOps`: copies and fills of strided arrays, as raw words.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <weft/dense/detail/copy_region.hpp>
#include <weft/impl/generic/dense/raw_copy.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/primitives/box.hpp>

namespace weft::detail {

/// A copy as whole words, over as few axes as its layout allows. Only the last `rank` elements of
/// each `Indices` are in use, and the earlier ones have extent 1. The destination's fastest axis is
/// the last.
struct CopyPlan {
  static constexpr int max_axes = max_rank + 1;  // an element's own words are an axis too

  std::int64_t word_bytes;
  int rank;
  Indices<max_axes> extents;
  Indices<max_axes> from_strides;  // in words
  Indices<max_axes> to_strides;
};

[[nodiscard]] CopyPlan plan_copy(const Region& from, const Region& to,
                                 std::int64_t widest = widest_word);

/// The region that has `like`'s shape, and the element at `element` in every place.
[[nodiscard]] Region broadcast(const void* element, const Region& like);

/// Reads words from memory, or gives one constant where `data` is null.
template <class W>
struct WordSource {
  const W* data;
  W constant;
};

template <class W>
struct StridedRead {
  const W* data;
  std::int64_t stride;
  WEFT_HOST_DEVICE W operator()(std::int64_t i) const { return data[i * stride]; }
};

template <class W>
struct StridedWrite {
  W* data;
  std::int64_t stride;
  WEFT_HOST_DEVICE void operator()(std::int64_t i, const W& word) const { data[i * stride] = word; }
};

template <int Rank, class W>
struct MoveWord {
  WordSource<W> from;
  W* to;
  Indices<Rank> from_strides;
  Indices<Rank> to_strides;

  WEFT_HOST_DEVICE void operator()(const Indices<Rank>& index) const {
    to[offset_of(index, to_strides)] =
        from.data == nullptr ? from.constant : from.data[offset_of(index, from_strides)];
  }
};

template <int Rank>
Indices<Rank> last_axes(const Indices<CopyPlan::max_axes>& all) {
  Indices<Rank> last{};
  std::copy_n(all.at + CopyPlan::max_axes - Rank, Rank, last.at);
  return last;
}

/// Calls `run<Rank>()` with a rank of at least the plan's. Two ranks are a compromise between code
/// size and the divisions that each further axis costs.
template <class Run>
void with_rank(const CopyPlan& plan, Run run) {
  plan.rank <= 3 ? run.template operator()<3>() : run.template operator()<CopyPlan::max_axes>();
}

template <class Space, class W>
void move_words(const char* name, Space space, const CopyPlan& plan, WordSource<W> from, W* to) {
  if (plan.rank > 1) {
    return with_rank(plan, [&]<int Rank>() {
      Backend<Space>::for_each_in_box(
          name, space, last_axes<Rank>(plan.extents), light_box_grain,
          MoveWord<Rank, W>{from, to, last_axes<Rank>(plan.from_strides),
                            last_axes<Rank>(plan.to_strides)});
    });
  }

  constexpr int last = CopyPlan::max_axes - 1;
  const std::int64_t n = plan.extents[last];
  const StridedWrite<W> write{to, plan.to_strides[last]};
  if (from.data == nullptr) {
    Backend<Space>::template map<W>(name, space, n, Constant<W>{from.constant}, write);
  } else if (plan.from_strides[last] == 1 && write.stride == 1) {
    Backend<Space>::copy_bytes(space, from.data, to, static_cast<std::size_t>(n) * sizeof(W));
  } else {
    Backend<Space>::template map<W>(name, space, n,
                                    StridedRead<W>{from.data, plan.from_strides[last]}, write);
  }
}

/// Writes the first bytes of `pattern` to each word of `plan`.
template <class Space>
void fill_words(Space space, const CopyPlan& plan, const Word<widest_word>& pattern,
                std::byte* to) {
  with_word(plan.word_bytes, [&]<class W>(W word) {
    std::memcpy(&word, &pattern, sizeof(W));
    move_words("fill", space, plan, WordSource<W>{nullptr, word}, reinterpret_cast<W*>(to));
  });
}

/// Part of a large element, small enough to be a kernel's argument.
struct Piece {
  static constexpr std::int64_t size = 1024;
  std::byte bytes[size];
  WEFT_HOST_DEVICE std::byte operator()(std::int64_t i) const { return bytes[i]; }
};

template <class Space>
void RegionOps<Space>::copy(Space space, const Region& from, const Region& to) {
  if (to.bytes() == 0 || (from.data == to.data && from.has_strides_of(to))) return;
  const CopyPlan plan = plan_copy(from, to);
  with_word(plan.word_bytes, [&]<class W>(W unused) {
    move_words("copy", space, plan, WordSource<W>{reinterpret_cast<const W*>(from.data), unused},
               reinterpret_cast<W*>(to.data));
  });
}

template <class Space>
void RegionOps<Space>::zero(Space space, const Region& to) {
  if (to.bytes() > 0) fill_words(space, plan_copy(to, to), {}, to.data);
}

template <class Space>
void RegionOps<Space>::fill(Space space, const Region& to, const void* value) {
  if (to.bytes() == 0) return;
  const auto* bytes = static_cast<const std::byte*>(value);
  const std::int64_t size = to.element_bytes;

  // Most fills repeat one word, which may hold several elements.
  if (const CopyPlan plan = plan_copy(to, to); plan.word_bytes % size == 0) {
    Word<widest_word> pattern{};
    auto* pattern_bytes = reinterpret_cast<std::byte*>(&pattern);
    for (std::int64_t i = 0; i < widest_word; ++i) pattern_bytes[i] = bytes[i % size];
    return fill_words(space, plan, pattern, to.data);
  }

  // Otherwise the value is written to the first element through kernel arguments, so that nothing
  // waits or is allocated. It is then broadcast to the other elements, by one copy for each axis.
  for (std::int64_t done = 0; done < size; done += Piece::size) {
    Piece piece{};
    const std::int64_t count = std::min(Piece::size, size - done);
    std::copy_n(bytes + done, count, piece.bytes);
    Backend<Space>::template map<std::byte>("fill", space, count, piece, WriteTo{to.data + done});
  }
  Region rest = to;
  for (Region::Axis& axis : rest.axes) axis.extent = 1;
  for (auto axis = static_cast<std::size_t>(to.rank); axis-- > 0;) {
    rest.data = to.data + (to.axes[axis].extent > 1 ? to.axes[axis].stride_bytes : 0);
    rest.axes[axis].extent = to.axes[axis].extent - 1;
    copy(space, broadcast(to.data, rest), rest);
    rest.axes[axis].extent = to.axes[axis].extent;
  }
}

}  // namespace weft::detail
