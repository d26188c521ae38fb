# A user's project, with flags under which compilers fuse a multiply into an add. It builds alone
# against an installed weft, and as part of weft's tests.
if(TARGET weft::weft)
  set(WITH_NVCC ${WEFT_ENABLE_CUDA})
else()
  cmake_minimum_required(VERSION 3.25)
  project(consumer LANGUAGES CXX)
  option(WITH_NVCC "Also build a program with nvcc" OFF)
  find_package(weft REQUIRED)
  if(WITH_NVCC)
    enable_language(CUDA)
  endif()
  enable_testing()
endif()

function(consumer_test target label source)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE weft::weft)
  if(COMMAND weft_own_target)
    weft_own_target(${target})
  endif()
  add_test(NAME ${label}.ConsumerHasTheSameBits COMMAND ${target})
  set_tests_properties(${label}.ConsumerHasTheSameBits PROPERTIES
    LABELS ${label} SKIP_RETURN_CODE 77 ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

consumer_test(weft_test_consumer host same_bits.cpp)
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native has_march_native)
# The sanitizers' checks would stand between the operations that this program wants fused.
if(NOT WEFT_SANITIZE)
  target_compile_options(weft_test_consumer PRIVATE
    -O3 -ffp-contract=fast $<$<BOOL:${has_march_native}>:-march=native>)
endif()

if(WITH_NVCC)
  consumer_test(weft_test_consumer_cuda cuda same_bits.cu)
endif()
