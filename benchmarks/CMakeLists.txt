find_package(benchmark REQUIRED)

add_executable(weft_benchmarks compare.cpp definite.cpp families.cpp host_spmv.cpp main.cpp
                               ../tools/problems.cpp)
target_include_directories(weft_benchmarks PRIVATE ../tools)
weft_own_target(weft_benchmarks)
target_link_libraries(weft_benchmarks PRIVATE weft::weft benchmark::benchmark)

if(WEFT_ENABLE_CUDA)
  target_sources(weft_benchmarks PRIVATE cuda_formats.cpp cuda_spmv.cpp cuda_vectors.cpp)
  target_sources(weft_benchmarks PRIVATE cuda_elementwise.cpp cuda_reductions.cu)
  target_sources(weft_benchmarks PRIVATE cuda_factors.cpp cuda_farthest_pair.cu cuda_solvers.cu)
  target_sources(weft_benchmarks PRIVATE cusparse_peers.cpp real_matrices.cpp)
  target_link_libraries(weft_benchmarks PRIVATE CUDA::cusparse)
  target_link_libraries(weft_benchmarks PRIVATE CUDA::cublas CUDA::cudart_static)
endif()

# Peers on the CPU take part where they are found.
find_package(OpenBLAS QUIET)
if(OpenBLAS_FOUND)
  target_sources(weft_benchmarks PRIVATE host_vectors.cpp)
  target_include_directories(weft_benchmarks SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
  target_link_libraries(weft_benchmarks PRIVATE ${OpenBLAS_LIBRARIES})
endif()
include(host_peers.cmake)

if(TARGET weft::mpi)
  add_subdirectory(mpi)
endif()

foreach(name read scaling)
  add_executable(weft_benchmark_${name} ${name}.cpp)
  weft_own_target(weft_benchmark_${name})
  target_link_libraries(weft_benchmark_${name} PRIVATE weft::weft)
endforeach()
