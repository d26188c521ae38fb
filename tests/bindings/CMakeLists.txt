# The C interface's tests are in capi/. .ci/bindings runs Python's, after it has installed the package.
if(TARGET weft::fortran)
  add_executable(weft_test_fortran fortran.f90)
  weft_own_target(weft_test_fortran)
  target_link_libraries(weft_test_fortran PRIVATE weft::fortran)
  add_test(NAME bindings.Fortran COMMAND weft_test_fortran)
  set_tests_properties(bindings.Fortran PROPERTIES LABELS bindings)
endif()

if(TARGET weft_example_petsc)
  # The peaks are those that PETSc's own preconditioners find.
  function(petsc_test name ranks iterations)
    weft_add_mpi_test(bindings.Petsc.${name} ${ranks} weft_example_petsc
                      -dll_append $<TARGET_FILE:weft_petsc> -pc_type weft ${ARGN})
    set_tests_properties(bindings.Petsc.${name} PROPERTIES PASS_REGULAR_EXPRESSION
      "^${iterations} iterations, a peak of 34\\.9[0-9]*, .*\n${iterations} iterations, a peak of 17\\.46")
  endfunction()
  petsc_test(OneRank 1 "1?[0-9]")
  petsc_test(ThreeRanks 3 "1?[0-9]")
  petsc_test(ReusedAggregates 2 "1?[0-9]" -pc_weft_reuse_aggregates)
  petsc_test(AnotherFormat 2 "1?[0-9]" -dm_mat_type baij)
  petsc_test(Options 1 "[1-3]?[0-9]" -pc_weft_options "precond=ic fill=2")

  # The sag is that of PETSc's LU. Without the rigid body modes it takes over 60 iterations.
  add_executable(weft_test_petsc_truss petsc_truss.c)
  weft_own_target(weft_test_petsc_truss)
  target_link_libraries(weft_test_petsc_truss PRIVATE PkgConfig::PETSc MPI::MPI_C)
  foreach(ranks 1 3)
    weft_add_mpi_test(bindings.Petsc.NearNullSpace.${ranks} ${ranks} weft_test_petsc_truss
                      -dll_append $<TARGET_FILE:weft_petsc> -pc_type weft -after_a_step)
    set_tests_properties(bindings.Petsc.NearNullSpace.${ranks} PROPERTIES
      PASS_REGULAR_EXPRESSION "^[12]?[0-9] iterations, a sag of 54\\.373")
  endforeach()
  weft_add_mpi_test(bindings.Petsc.BlocksWithoutMultigrid 2 weft_test_petsc_truss
                    -dll_append $<TARGET_FILE:weft_petsc> -pc_type weft -pc_weft_options "precond=ic overlap=2")
  set_tests_properties(bindings.Petsc.BlocksWithoutMultigrid PROPERTIES PASS_REGULAR_EXPRESSION "a sag of 54\\.373")
endif()
