find_package(benchmark REQUIRED)

add_executable(weft_benchmarks)
weft_unit(weft_benchmarks host.cpp support/compare.cpp support/definite.cpp support/families.cpp
          support/main.cpp support/real_matrices.cpp tuned/host_spmv.cpp ../tools/problems.cpp)
weft_unit(weft_benchmarks solves.cpp support/levels.cpp support/pdes.cpp multigrid/solves.cpp solver/one_call.cpp
          tuned/grid.cpp)
target_include_directories(weft_benchmarks PRIVATE . ../tools)
weft_own_target(weft_benchmarks)
target_link_libraries(weft_benchmarks PRIVATE weft::weft benchmark::benchmark)

if(WEFT_ENABLE_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS */cuda_*.cpp)
  weft_unit(weft_benchmarks cuda.cpp ${sources} support/cusparse_peers.cpp)
  file(GLOB sources CONFIGURE_DEPENDS */cuda_*.cu)
  weft_unit(weft_benchmarks kernels.cu ${sources})
  target_link_libraries(weft_benchmarks PRIVATE CUDA::cusolver CUDA::cusparse)
  target_link_libraries(weft_benchmarks PRIVATE CUDA::cublas CUDA::cudart_static)
endif()

# Peers on the CPU take part where they are found.
find_package(OpenBLAS QUIET)
if(OpenBLAS_FOUND)
  target_sources(weft_benchmarks PRIVATE dense/host_vectors.cpp)
  target_include_directories(weft_benchmarks SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
  target_link_libraries(weft_benchmarks PRIVATE ${OpenBLAS_LIBRARIES})
endif()
include(tuned/host_peers.cmake)
if(OpenBLAS_FOUND AND Eigen3_FOUND)
  # Eigen gets all the SIMD of this machine, as weft does. A library of its own keeps the linker
  # from handing its instances to the other benchmarks.
  add_library(weft_peer_small_lu SHARED batched/peer_eigen.cpp)
  target_link_libraries(weft_peer_small_lu PRIVATE Eigen3::Eigen)
  target_compile_options(weft_peer_small_lu PRIVATE -march=native -w)
  target_link_options(weft_peer_small_lu PRIVATE LINKER:-Bsymbolic)
  target_compile_features(weft_peer_small_lu PRIVATE cxx_std_20)
  target_sources(weft_benchmarks PRIVATE batched/host_batched.cpp)
  target_link_libraries(weft_benchmarks PRIVATE weft_peer_small_lu)
endif()

if(TARGET weft::mpi)
  add_subdirectory(mpi)
endif()

add_library(weft_for_scipy MODULE)
weft_unit(weft_for_scipy all.cpp sparse/for_scipy.cpp support/families.cpp support/real_matrices.cpp)
target_include_directories(weft_for_scipy PRIVATE .)
weft_own_target(weft_for_scipy)
target_link_libraries(weft_for_scipy PRIVATE weft::weft)

foreach(source io/read.cpp sparse/scaling.cpp)
  cmake_path(GET source STEM name)
  add_executable(weft_benchmark_${name} ${source})
  weft_own_target(weft_benchmark_${name})
  target_link_libraries(weft_benchmark_${name} PRIVATE weft::weft)
endforeach()
