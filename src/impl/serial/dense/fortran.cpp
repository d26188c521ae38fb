#include <weft/impl/serial/dense/fortran.hpp>

#include <dlfcn.h>
#include <pthread.h>

#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail::serial {
namespace {

/// Opens a colon-separated list of libraries in link order: the one that is wanted, and then its
/// dependencies. Returns the first, or null if one of them can't be opened.
void* open_files(const char* list) {
  std::istringstream names(list);
  std::vector<std::string> files;
  for (std::string file; std::getline(names, file, ':');) files.push_back(file);
  if (files.empty()) return nullptr;
  for (; files.size() > 1; files.pop_back()) {
    if (dlopen(files.back().c_str(), RTLD_LAZY | RTLD_GLOBAL) == nullptr) return nullptr;
  }
  return dlopen(files.front().c_str(), RTLD_LAZY);
}

/// Opens what `WEFT_BLAS` names, or else the files that the build found.
void* open_library(const char* found) {
  const char* named = std::getenv("WEFT_BLAS");
  if (named == nullptr || *named == '\0') return open_files(found);
  if (std::string_view(named) == "0") return nullptr;
  void* library = open_files(named);
  if (library == nullptr) {
    fail<ArgumentError>("WEFT_BLAS: can't load ", named, " (", dlerror(), ")");
  }
  return library;
}

/// Each `Owner` has one gate. A fork waits for the calls under way, so that the child finds none of
/// the library's locks held.
template <class Owner>
BlasGate& gate_for(void* library) {
  static BlasGate& once = *new BlasGate(library);  // destructors at exit may still need it
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { once.close(); }, [] { once.open(); }, [] { once.open(); });
  return once;
}

struct OwnBlas;
struct LinkedBlas;

}  // namespace

void* blas_library() {
  static void* const once = open_library(WEFT_BLAS_FILES);
  return once;
}

void* lapack_library() {
  static void* const once = open_library(WEFT_LAPACK_FILES);
  return once;
}

BlasGate& blas_gate() { return gate_for<OwnBlas>(blas_library()); }

// Two files may lead to one OpenBLAS, as Debian's libblas.so.3 and libopenblas.so.0 do.
BlasGate& blas_gate_of(void* library) {
  const char* mark = "openblas_get_config";
  const bool is_ours =
      blas_library() != nullptr && dlsym(blas_library(), mark) == dlsym(library, mark);
  return is_ours ? blas_gate() : gate_for<LinkedBlas>(library);
}

void* find_routine(void* library, char type, const char* name) {
  const std::string symbol = type + (name + std::string("_"));
  void* found = dlsym(library, symbol.c_str());
  if (found == nullptr) {
    fail<ArgumentError>("the BLAS has no ", symbol, "; set WEFT_BLAS to one that has",
                        std::string_view(name).starts_with("gem") ? ", or to 0" : " LAPACK too");
  }
  return found;
}

}  // namespace weft::detail::serial
