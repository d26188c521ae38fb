# .ci/fuzz builds these with clang and libFuzzer. This only keeps them compiling.
add_library(weft_fuzz_targets OBJECT images.cpp matrix_market.cpp options.cpp problem.cpp)
weft_compile_as_test(weft_fuzz_targets)
target_include_directories(weft_fuzz_targets PRIVATE "${PROJECT_SOURCE_DIR}/examples"
                                                     "${PROJECT_SOURCE_DIR}/tools")
