#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "support/space.hpp"

namespace test {

inline int run_all_tests() {
  if (Space::available() || GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();

  const char* required = std::getenv("WEFT_REQUIRE_GPU");
  if (required != nullptr && std::string_view(required) == "1") {
    std::cout << "[  FAILED  ] there is no GPU, and WEFT_REQUIRE_GPU is 1\n";
    return 1;
  }
  std::cout << "[  SKIPPED ] there is no GPU\n";
  return 0;
}

}  // namespace test
