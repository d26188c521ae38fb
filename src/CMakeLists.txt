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

# Each module has one file of instances for the host's spaces, and one for CUDA. They take longest,
# and so come first.
if(WEFT_ENABLE_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS impl/cuda/*/*.cu)
  target_sources(weft PRIVATE ${sources})
endif()
file(GLOB sources CONFIGURE_DEPENDS impl/serial/*/*.cpp)
if(WEFT_ENABLE_SUITESPARSE)
  list(FILTER sources EXCLUDE REGEX "/no_suitesparse\\.cpp$")
  cmake_path(GET UMFPACK_LIBRARY PARENT_PATH folder)
  set_source_files_properties(impl/serial/precond/suitesparse.cpp PROPERTIES
    COMPILE_DEFINITIONS "WEFT_SUITESPARSE_DIR=\"${folder}\"")
  target_include_directories(weft SYSTEM PRIVATE "${UMFPACK_INCLUDE_DIR}")
else()
  list(FILTER sources EXCLUDE REGEX "/suitesparse\\.cpp$")
endif()
target_sources(weft PRIVATE ${sources})

file(GLOB sources CONFIGURE_DEPENDS base/*.cpp)
weft_unit(weft base.cpp ${sources})
file(GLOB sources CONFIGURE_DEPENDS impl/generic/*/*.cpp)
weft_unit(weft generic.cpp ${sources})

file(GLOB sources CONFIGURE_DEPENDS capi/*.cpp)
target_sources(weft PRIVATE ${sources})
# It does nothing but call the rest, for every type and space.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-Os>")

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
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)  # every driver for it can unpack this mode
  target_compile_options(weft PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>")
endif()

# Packs pass only between the functions of one kernel, so their calling convention is no matter.
file(GLOB sources CONFIGURE_DEPENDS impl/serial/batched/packed_*.cpp)
set_source_files_properties(${sources} impl/serial/dense/simd_vectors.cpp impl/serial/sparse/row_sorter.cpp
                            PROPERTIES COMPILE_OPTIONS -Wno-psabi)
# Their remaining loops are over a few lanes, and run slower vectorised.
file(GLOB sources CONFIGURE_DEPENDS impl/serial/tuned/simd_*.cpp)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-fno-tree-vectorize")

# Each is loaded by the first call that needs it, so that other programs never map it.
foreach(library BLAS LAPACK)
  set(files ${${library}_LIBRARIES})
  list(FILTER files INCLUDE REGEX "\\.so(\\.[0-9]+)*$")
  list(JOIN files ":" files)
  set_property(SOURCE impl/serial/dense/fortran.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS "WEFT_${library}_FILES=\"${files}\"")
endforeach()

if(WEFT_ENABLE_OPENMP)
  file(GLOB sources CONFIGURE_DEPENDS impl/openmp/*/*.cpp)
  weft_unit(weft openmp.cpp ${sources})
  target_link_libraries(weft PRIVATE OpenMP::OpenMP_CXX)
endif()

if(WEFT_ENABLE_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS impl/cuda/*/*.cpp)
  weft_unit(weft cuda_runtime.cpp ${sources})
  target_compile_options(weft PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")
  target_compile_definitions(weft PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:WEFT_DETAIL_DEVICE_LAMBDAS>")
  target_link_libraries(weft PRIVATE CUDA::cudart_static)
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/units/weft/cuda_runtime.cpp" PROPERTIES
    COMPILE_DEFINITIONS "WEFT_CUDA_LIBRARY_DIR=\"${CUDAToolkit_LIBRARY_DIR}\"")
endif()

add_subdirectory(io)
