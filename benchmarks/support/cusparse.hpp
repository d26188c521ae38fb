// What the calls into cuSPARSE share.
#pragma once

// The older routines are peers too.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include <cstddef>
#include <memory>

#include "support/data.hpp"

namespace bench {

inline constexpr auto as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
inline constexpr auto index_32 = CUSPARSE_INDEX_32I;
inline constexpr auto from_zero = CUSPARSE_INDEX_BASE_ZERO;

inline cusparseHandle_t handle() {
  static auto* const once = [] {
    cusparseHandle_t made = nullptr;
    weft::check_cusparse(cusparseCreate(&made));
    return made;
  }();
  return once;
}

/// What `create(&descriptor, arguments...)` makes, destroyed with its last copy.
template <class Descriptor, class... Params, class Destroy, class... Args>
std::shared_ptr<Descriptor> make(cusparseStatus_t (*create)(Descriptor**, Params...),
                                 Destroy destroy, Args... arguments) {
  Descriptor* descriptor = nullptr;
  weft::check_cusparse(create(&descriptor, arguments...));
  return {descriptor, destroy};
}

inline auto buffer_of(std::size_t bytes) {
  return std::make_shared<weft::Vector<char, weft::Cuda>>(weft::Cuda{}, bytes);
}

}  // namespace bench
