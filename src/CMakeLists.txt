add_library(weft)
add_library(weft::weft ALIAS weft)
weft_own_target(weft)

# Headers under impl/ are spelt <weft/impl/...>, here as in an installed tree.
set(generated "${PROJECT_BINARY_DIR}/include")
configure_file(../cmake/config.hpp.in "${generated}/weft/config.hpp")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/impl" "${generated}/weft/impl" SYMBOLIC)
target_include_directories(weft PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core>"
  "$<BUILD_INTERFACE:${generated}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

target_sources(weft PRIVATE
  impl/serial/blas.cpp
  impl/serial/blas_gate.cpp
  impl/serial/blocked_product.cpp
  impl/serial/farthest_pair.cpp
  impl/serial/index_primitives.cpp
  impl/serial/simd/dispatch.cpp
  impl/serial/simd/slices.cpp
  impl/serial/simd/vectors.cpp
  impl/serial/scratch.cpp
  runtime/array_checks.cpp
  runtime/checks.cpp
  runtime/control_group.cpp
  runtime/format.cpp
  runtime/host_memory.cpp
  runtime/overlap.cpp
  runtime/region.cpp
  runtime/solve.cpp
  runtime/spectrum.cpp
  runtime/tuning.cpp)

set(units
  csr
  csr_structure
  dense_product
  elementwise
  farthest_pair
  formats
  keys
  matrix_values
  patterns
  preconditioners
  reductions
  region
  scans
  solvers
  statistics
  tune
  tuned_products)
foreach(space IN LISTS WEFT_SPACES)
  string(TOUPPER ${space} language)
  foreach(unit IN LISTS units)
    weft_source_for_space(source units/${unit}.cpp WEFT_UNIT_SPACE ${space} ${language})
    target_sources(weft PRIVATE "${source}")
  endforeach()
  # This one launches nothing itself, and so needs no nvcc.
  weft_source_for_space(source units/dynamic.cpp WEFT_UNIT_SPACE ${space} CXX)
  target_sources(weft PRIVATE "${source}")
endforeach()

target_compile_features(weft PUBLIC cxx_std_20)
target_link_libraries(weft PRIVATE ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(weft PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  INTERPROCEDURAL_OPTIMIZATION OFF  # inlined into a caller, our loops would take on its flags
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# These come after the user's flags, and so keep the same bits under any of them.
target_compile_definitions(weft PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:WEFT_DETAIL_CONTRACTION_OFF>")
target_compile_options(weft PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math;-ffp-contract=off;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition;-Wconversion>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--ftz=false>")
# Compressed, the kernels take a fraction of the space. CUDA unpacks those that a program uses.
target_compile_options(weft PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>")

# Packs pass only between the functions of one kernel, so their calling convention is no matter.
set_source_files_properties(impl/serial/simd/vectors.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
# Its remaining loops are over a few lanes, and run slower vectorised.
set_source_files_properties(impl/serial/simd/slices.cpp PROPERTIES
  COMPILE_OPTIONS "-Wno-psabi;-fno-tree-vectorize")

# BLAS is loaded by the first dense product, so that other programs never map it.
set(blas_files ${BLAS_LIBRARIES})
list(FILTER blas_files INCLUDE REGEX "\\.so(\\.[0-9]+)*$")
list(JOIN blas_files ":" blas_files)
set_source_files_properties(impl/serial/blas.cpp PROPERTIES
  COMPILE_DEFINITIONS "WEFT_BLAS_FILES=\"${blas_files}\"")

if(WEFT_ENABLE_OPENMP)
  target_sources(weft PRIVATE
    impl/openmp/handover.cpp
    impl/openmp/space.cpp
    impl/openmp/team.cpp)
  target_link_libraries(weft PRIVATE OpenMP::OpenMP_CXX)
endif()

if(WEFT_ENABLE_CUDA)
  target_sources(weft PRIVATE
    impl/cuda/check.cpp
    impl/cuda/cublas.cu
    impl/cuda/cusparse_matrix.cu
    impl/cuda/deferred_error.cpp
    impl/cuda/deferred_free.cpp
    impl/cuda/device.cpp
    impl/cuda/driver.cpp
    impl/cuda/farthest_pair.cu
    impl/cuda/index_primitives.cu
    impl/cuda/mailbox.cpp
    impl/cuda/occupancy.cpp
    impl/cuda/pinned_managed.cpp
    impl/cuda/pool.cpp
    impl/cuda/reaper.cpp
    impl/cuda/runtime.cpp
    impl/cuda/scratch.cpp
    impl/cuda/shared_library.cpp
    impl/cuda/solvers/graph.cpp
    impl/cuda/stopwatch.cpp
    impl/cuda/stream.cpp)
  target_compile_options(weft PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")
  target_compile_definitions(weft PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:WEFT_DETAIL_DEVICE_LAMBDAS>")
  target_link_libraries(weft PRIVATE CUDA::cudart_static)
  set_source_files_properties(impl/cuda/shared_library.cpp PROPERTIES
    COMPILE_DEFINITIONS "WEFT_CUDA_LIBRARY_DIR=\"${CUDAToolkit_LIBRARY_DIR}\"")
endif()

add_subdirectory(io)
