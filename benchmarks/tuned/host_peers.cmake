# The peers of host_spmv.cpp. Each takes part where it is found.

find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  target_sources(weft_benchmarks PRIVATE krylov/host_solvers.cpp tuned/peer_eigen.cpp)
  target_link_libraries(weft_benchmarks PRIVATE Eigen3::Eigen)
  if(WEFT_ENABLE_OPENMP)
    target_link_libraries(weft_benchmarks PRIVATE OpenMP::OpenMP_CXX)
  endif()
endif()

# Debian's packages, whose own CMake files name a folder that doesn't exist.
find_path(WEFT_KOKKOS_KERNELS_INCLUDE KokkosSparse_spmv.hpp PATH_SUFFIXES trilinos)
find_library(WEFT_KOKKOS_KERNELS_LIBRARY trilinos_kokkoskernels)
find_library(WEFT_KOKKOS_CORE_LIBRARY trilinos_kokkoscore)
if(WEFT_KOKKOS_KERNELS_INCLUDE AND WEFT_KOKKOS_KERNELS_LIBRARY AND WEFT_KOKKOS_CORE_LIBRARY)
  target_sources(weft_benchmarks PRIVATE tuned/peer_kokkos_kernels.cpp)
  target_include_directories(weft_benchmarks SYSTEM PRIVATE "${WEFT_KOKKOS_KERNELS_INCLUDE}")
  target_link_libraries(weft_benchmarks PRIVATE
    "${WEFT_KOKKOS_KERNELS_LIBRARY}" "${WEFT_KOKKOS_CORE_LIBRARY}")
endif()

# Give -DMKL_DIR=PREFIX/lib/cmake/mkl. It shares GCC's OpenMP threads with weft.
if(WEFT_ENABLE_OPENMP)
  set(MKL_INTERFACE lp64)
  set(MKL_THREADING gnu_thread)
  find_package(MKL QUIET CONFIG)
endif()
if(MKL_FOUND)
  target_sources(weft_benchmarks PRIVATE tuned/peer_mkl.cpp)
  target_link_libraries(weft_benchmarks PRIVATE MKL::MKL)
  # MKL's prefix may hold another OpenMP runtime under GCC's name, so the system's comes first.
  target_link_options(weft_benchmarks BEFORE PRIVATE
    "LINKER:-rpath,/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
endif()
