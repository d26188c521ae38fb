#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "support/space.hpp"

#ifdef __SANITIZE_ADDRESS__
// Some tests ask for more memory than there is, which ASan would take for a fault.
extern "C" const char* __asan_default_options() { return "allocator_may_return_null=1"; }
#endif

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (test::Space::available() || GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();

  const char* required = std::getenv("WEFT_REQUIRE_GPU");
  if (required != nullptr && std::string_view(required) == "1") {
    std::cout << "[  FAILED  ] there is no GPU, and WEFT_REQUIRE_GPU is 1\n";
    return 1;
  }
  std::cout << "[  SKIPPED ] there is no GPU\n";
  return 0;
}
