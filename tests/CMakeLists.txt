find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are many and short, so they compile unoptimised. The library under them is as built.
function(weft_compile_as_test target)
  weft_own_target(${target})
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_link_libraries(${target} PRIVATE weft::weft GTest::gmock Threads::Threads)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
endfunction()

# Files that share a unit share its templates' instances, which more than halves their time. One
# file's names then shadow another's.
function(weft_compile_together target files_in_unit)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${files_in_unit})
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-shadow>")
endfunction()

# Much of a test file's time goes into these headers. A launcher such as ccache saves more than
# precompiling them does, and by default gives up on files that use the result.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(weft_test_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
  weft_compile_as_test(weft_test_headers)
  target_precompile_headers(weft_test_headers PRIVATE
    <gmock/gmock.h> <filesystem> <fstream> <random> <thread> <weft/weft.hpp>)
endif()

function(weft_test_target target label)
  weft_compile_as_test(${target})
  if(TARGET weft_test_headers)
    target_precompile_headers(${target} REUSE_FROM weft_test_headers)
  endif()
  gtest_discover_tests(${target} TEST_PREFIX ${label}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${label} TIMEOUT 600
                                  ENVIRONMENT "WEFT_MATRIX_DIR=${WEFT_MATRIX_DIR}")
endfunction()

# The sanitizers make a suite slow, and OpenMP's runs Serial's loops and has Serial for its oracle.
set(tested_spaces ${WEFT_SPACES})
if(WEFT_SANITIZE AND WEFT_ENABLE_OPENMP)
  list(REMOVE_ITEM tested_spaces Serial)
endif()

# One suite, built for each space. Files in kernels/ hold lambdas, and for Cuda go through nvcc.
file(GLOB suite CONFIGURE_DEPENDS suite/*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS suite/kernels/*.cpp)
foreach(space IN LISTS tested_spaces)
  string(TOLOWER ${space} label)
  string(TOUPPER ${space} language)
  add_executable(weft_test_${label} support/main.cpp ${suite})
  target_compile_definitions(weft_test_${label} PRIVATE WEFT_TEST_SPACE=weft::${space})
  foreach(file IN LISTS kernels)
    weft_source_for_space(source "${file}" WEFT_TEST_SPACE ${space} ${language})
    target_sources(weft_test_${label} PRIVATE "${source}")
  endforeach()
  weft_test_target(weft_test_${label} ${label})
  weft_compile_together(weft_test_${label} 16)
  if(NOT space STREQUAL "Cuda")
    set(again ${label}.DenseProducts.WithoutBlas)
    add_test(NAME ${again} COMMAND weft_test_${label} --gtest_filter=DenseProduct*)
    set_tests_properties(${again} PROPERTIES LABELS ${label} ENVIRONMENT WEFT_BLAS=0)
    foreach(level portable avx2)
      set(again ${label}.Simd.${level})
      add_test(NAME ${again} COMMAND weft_test_${label} --gtest_filter=Contiguous*:*Tune*)
      set_tests_properties(${again} PROPERTIES LABELS ${label} ENVIRONMENT
        "WEFT_SIMD=${level};WEFT_MATRIX_DIR=${WEFT_MATRIX_DIR}")
    endforeach()
  endif()
endforeach()

# What only a GPU has: streams, graphs, the pool.
if(WEFT_ENABLE_CUDA)
  file(GLOB cuda_only CONFIGURE_DEPENDS cuda/*.cpp cuda/*.cu)
  target_sources(weft_test_cuda PRIVATE ${cuda_only})
  set_source_files_properties(${cuda_only} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(weft_test_cuda PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})

  add_executable(weft_test_large support/main.cpp large/entries_past_32_bits.cu)
  target_compile_definitions(weft_test_large PRIVATE WEFT_TEST_SPACE=weft::Cuda)
  weft_test_target(weft_test_large large)
endif()

# What belongs to no space: files, arithmetic, argument checks.
file(GLOB host_only CONFIGURE_DEPENDS host/*.cpp)
add_executable(weft_test_host support/main.cpp ${host_only})
target_compile_definitions(weft_test_host PRIVATE WEFT_TEST_SPACE=weft::Serial)
target_link_libraries(weft_test_host PRIVATE ZLIB::ZLIB ${CMAKE_DL_LIBS})
add_library(weft_test_fake_blas MODULE host/fake_blas/dgemm.cpp)
weft_own_target(weft_test_fake_blas)
add_dependencies(weft_test_host weft_test_fake_blas)
set_source_files_properties(host/blas.cpp PROPERTIES
  COMPILE_DEFINITIONS "WEFT_TEST_FAKE_BLAS=\"$<TARGET_FILE:weft_test_fake_blas>\"")
if(WEFT_ENABLE_OPENMP)
  # This file alone has parallel regions of its own.
  set_source_files_properties(host/openmp_team.cpp PROPERTIES
    COMPILE_FLAGS "${OpenMP_CXX_FLAGS}" SKIP_PRECOMPILE_HEADERS ON)
  target_link_libraries(weft_test_host PRIVATE ${OpenMP_CXX_LIBRARIES})
endif()
if(WEFT_ENABLE_LIBARCHIVE)
  target_compile_definitions(weft_test_host PRIVATE WEFT_TEST_LIBARCHIVE)
  target_link_libraries(weft_test_host PRIVATE LibArchive::LibArchive)
endif()
find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  target_link_libraries(weft_test_host PRIVATE Eigen3::Eigen)
endif()
weft_test_target(weft_test_host host)

add_subdirectory(cmake)
add_subdirectory(command)
add_subdirectory(consumer)
add_subdirectory(docs)
add_subdirectory(examples)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(misuse)
if(TARGET weft::kokkos)
  add_subdirectory(kokkos)
endif()
if(TARGET weft::mpi)
  add_subdirectory(mpi)
endif()
