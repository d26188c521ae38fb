# CUDA sources inherit weft's C++20. Before 3.25.2 CMake doesn't know nvcc's flag for it, and
# silently falls back to C++17. The cache reaches every folder, and a CUDA that is enabled later.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
endif()
