# Each rank runs all the tests. They compare the given space with Serial.
function(weft_mpi_tests label space)
  set(target weft_test_mpi_${label})
  add_executable(${target})
  weft_unit(${target} all.cpp main.cpp assembly.cpp exchange.cpp files.cpp operations.cpp products.cpp solves.cpp)
  if(NOT label STREQUAL "kokkos")  # which would compile the whole library once more
    weft_unit(${target} solvers.cpp from_c.cpp multigrid.cpp one_call.cpp same_bits.cpp)
    target_link_libraries(${target} PRIVATE weft::c_mpi)
  endif()
  target_compile_definitions(${target} PRIVATE "WEFT_TEST_SPACE=weft::${space}")
  target_link_libraries(${target} PRIVATE weft::mpi)
  weft_compile_as_test(${target})
  foreach(ranks IN LISTS ARGN)
    weft_add_mpi_test(mpi.${label}.${ranks} ${ranks} ${target})
    set_tests_properties(mpi.${label}.${ranks} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED . there is no GPU")
  endforeach()
endfunction()

weft_mpi_tests(host "$<IF:$<BOOL:${WEFT_ENABLE_OPENMP}>,OpenMP,Serial>" 1 2 3 4 7)
if(WEFT_ENABLE_CUDA)
  weft_mpi_tests(cuda Cuda 2)
endif()

# A Kokkos space counts as a device. On the host's memory it takes both ways for a device's buffers,
# with no GPU and under any MPI.
if(TARGET weft::kokkos)
  weft_mpi_tests(kokkos "KokkosSpace<Kokkos::DefaultHostExecutionSpace>" 2 3)
  target_compile_definitions(weft_test_mpi_kokkos PRIVATE WEFT_TEST_KOKKOS)
  target_link_libraries(weft_test_mpi_kokkos PRIVATE weft::kokkos)
  set_property(TEST mpi.kokkos.3 APPEND PROPERTY ENVIRONMENT WEFT_MPI_DEVICE_BUFFERS=1)
endif()
