#pragma once

#include <bit>
#include <cstdint>

#include <weft/dense/gather.hpp>
#include <weft/impl/generic/dense/raw_copy.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/primitives/backend.hpp>

namespace weft::detail {

/// The usual case, of one word to an element and no gaps. A CPU runs it several times as fast.
template <Indexed Side, class Space, class W>
void move_plain_words(const char* op, Space space, const std::int32_t* indices, std::int64_t count,
                      const W* source, W* target, std::int64_t bound, ErrorSink errors) {
  Backend<Space>::for_each(
      op, space, count, WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t index = indices[i];
        if (static_cast<std::uint64_t>(index) >= static_cast<std::uint64_t>(bound)) [[unlikely]]
          return errors.report({BadInput::Kind::index, i, index, bound});
        target[Side == Indexed::source ? i : index] = source[Side == Indexed::source ? index : i];
      });
}

template <class Space, class W>
void move_indexed_words(const char* op, Space space, Indexed side, AnyIndices indices,
                        const Footprint& from, const Footprint& to, ErrorSink errors) {
  constexpr auto word = static_cast<std::int64_t>(sizeof(W));
  const auto* source = static_cast<const W*>(from.data);
  auto* target = static_cast<W*>(const_cast<void*>(to.data));
  const std::int64_t words = from.element_bytes / word;
  const std::int64_t from_stride = from.stride_bytes / word;
  const std::int64_t to_stride = to.stride_bytes / word;
  const bool gathers = side == Indexed::source;
  const std::int64_t bound = gathers ? from.size : to.size;
  if constexpr (Backend<Space>::is_synchronous && sizeof(W) >= 4) {
    if (words == 1 && from_stride == 1 && to_stride == 1 && indices.element_bytes == 4 &&
        indices.stride_bytes == 4) {
      const auto move = gathers ? move_plain_words<Indexed::source, Space, W>
                                : move_plain_words<Indexed::destination, Space, W>;
      return move(op, space, static_cast<const std::int32_t*>(indices.data), indices.size, source,
                  target, bound, errors);
    }
  }
  Backend<Space>::for_each(
      op, space, indices.size, WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t index = indices[i];
        if (static_cast<std::uint64_t>(index) >= static_cast<std::uint64_t>(bound)) [[unlikely]]
          return errors.report({BadInput::Kind::index, i, index, bound});
        for (std::int64_t w = 0; w < words; ++w) {
          target[(gathers ? i : index) * to_stride + w] =
              source[(gathers ? index : i) * from_stride + w];
        }
      });
}

template <class Space>
void GatherOps<Space>::move(const char* op, Space space, Indexed side, AnyIndices indices,
                            const Footprint& from, const Footprint& to, ErrorSink errors) {
  const auto alignments = reinterpret_cast<std::uintptr_t>(from.data) |
                          reinterpret_cast<std::uintptr_t>(to.data) |
                          static_cast<std::uintptr_t>(from.element_bytes | widest_word);
  with_word(std::int64_t{1} << std::countr_zero(alignments), [&]<class W>(W /*word*/) {
    move_indexed_words<Space, W>(op, space, side, indices, from, to, errors);
  });
}

}  // namespace weft::detail
