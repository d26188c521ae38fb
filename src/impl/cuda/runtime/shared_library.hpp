#pragma once

#include <string>

namespace weft::detail::gpu {

/// One of CUDA's libraries, loaded on first use. Linking the maths libraries would map almost 1 GB
/// into every program, whether it calls them or not.
class SharedLibrary {
 public:
  /// Looks for `lib<name>.so.<version>` as the loader would, and then in the toolkit that weft was
  /// built with. Throws CudaError if it isn't found.
  SharedLibrary(const char* name, int version);

  template <class Function>
  [[nodiscard]] Function find(const char* symbol) const {
    return reinterpret_cast<Function>(address_of(symbol));
  }

 private:
  [[nodiscard]] void* address_of(const char* symbol) const;

  std::string file_;
  void* handle_;
};

}  // namespace weft::detail::gpu

/// Declares a member that points to the function `name` of the member `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is also what is declared
#define WEFT_LOADED_FUNCTION(name) decltype(&::name) name = library.find<decltype(&::name)>(#name)
