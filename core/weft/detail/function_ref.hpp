#pragma once

#include <concepts>
#include <type_traits>

namespace weft::detail {

template <class Signature>
class FunctionRef;

/// Passes a callable into compiled code, without owning it or allocating.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class F>
    requires(!std::same_as<F, FunctionRef> && std::is_invocable_r_v<Result, const F&, Args...>)
  FunctionRef(const F& f)
      : object_(&f), call_([](const void* object, Args... args) -> Result {
          return (*static_cast<const F*>(object))(args...);
        }) {}

  /// Calls `call(object, args...)`.
  FunctionRef(const void* object, Result (*call)(const void*, Args...))
      : object_(object), call_(call) {}

  Result operator()(Args... args) const { return call_(object_, args...); }

 private:
  const void* object_;
  Result (*call_)(const void*, Args...);
};

}  // namespace weft::detail
