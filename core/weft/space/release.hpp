// Deferred release: keeps objects alive until the work that uses them has ended.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <weft/config.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/space/cuda.hpp>
#include <weft/space/space.hpp>

namespace weft {

namespace detail {

/// Objects that are destroyed first to last, which a tuple doesn't promise.
template <class... Objects>
struct DestroyedInOrder {};
template <class First, class... Rest>
struct DestroyedInOrder<First, Rest...> {
  explicit DestroyedInOrder(First&& head, Rest&&... tail)
      : rest{std::move(tail)...}, first(std::move(head)) {}

  DestroyedInOrder<Rest...> rest;
  First first;
};

/// Moves the caller's objects into shared ownership. It is called only once nothing else can fail.
using TakeObjects = FunctionRef<std::shared_ptr<void>()>;

template <ExecutionSpace Space>
void keep_until_done(Space space, TakeObjects take) {
  space.fence();
  take();
}
#if WEFT_HAS_CUDA
void keep_until_done(Cuda space, TakeObjects take);
#endif

}  // namespace detail

/// Takes any movable objects, and destroys them, first to last, once the work queued so far on
/// `space` has ended. On a host space that is at once. On `Cuda` the call doesn't wait, and the
/// destructors run on a thread of weft's: they may call CUDA, but must not queue work on `space`.
/// Throws ArgumentError during graph capture, and then leaves the objects as they were.
template <ExecutionSpace Space, class... Objects>
void release_after(Space space, Objects&&... objects) {
  static_assert(((!std::is_reference_v<Objects> && !std::is_const_v<Objects>) && ...),
                "weft: release_after takes its objects over. Pass std::move(x) of a non-const x");
  detail::keep_until_done(space, [&]() -> std::shared_ptr<void> {
    return std::make_shared<detail::DestroyedInOrder<Objects...>>(
        std::forward<Objects>(objects)...);
  });
}

}  // namespace weft
