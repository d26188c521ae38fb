# Programs of their own, since they replace the allocators.
function(weft_fault_tests label space)
  set(target weft_test_faults_${label})
  add_executable(${target} allocators.cpp)
  weft_unit(${target} all.cpp ${main} allocations.cpp threads.cpp)
  target_compile_definitions(${target} PRIVATE WEFT_TEST_SPACE=weft::${space})
  weft_test_target(${target} ${label})
endfunction()

if(WEFT_ENABLE_OPENMP)
  weft_fault_tests(openmp OpenMP)
else()
  weft_fault_tests(serial Serial)
endif()

# The linker can reroute weft's calls into CUDA only where both are static.
if(WEFT_ENABLE_CUDA AND NOT BUILD_SHARED_LIBS)
  weft_fault_tests(cuda Cuda)
  target_sources(weft_test_faults_cuda PRIVATE device_allocators.cpp)
  target_link_libraries(weft_test_faults_cuda PRIVATE CUDA::cudart_static)
  foreach(call cudaMalloc cudaMallocFromPoolAsync cudaFree cudaFreeAsync)
    target_link_options(weft_test_faults_cuda PRIVATE LINKER:--wrap=${call})
  endforeach()
endif()
