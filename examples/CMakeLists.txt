# Builds NAME.cpp as weft_example_NAME, and runs it as a test. WITH_KERNELS sends it through nvcc.
function(weft_example name)
  cmake_parse_arguments(PARSE_ARGV 1 example WITH_KERNELS "" "")
  add_executable(weft_example_${name})
  if(example_WITH_KERNELS)
    weft_sources_with_kernels(weft_example_${name} ${name}.cpp)
  else()
    target_sources(weft_example_${name} PRIVATE ${name}.cpp)
  endif()
  weft_own_target(weft_example_${name})
  target_link_libraries(weft_example_${name} PRIVATE weft::weft)
  add_test(NAME example.${name} COMMAND weft_example_${name})
  set_tests_properties(example.${name} PROPERTIES LABELS example)
endfunction()

weft_example(solve)
# On paper, x = (4/11, 5/11, 1/2).
set_tests_properties(example.solve PROPERTIES PASS_REGULAR_EXPRESSION ": converged .* 0\\.767361")

add_subdirectory(bindings)
add_subdirectory(elasticity)
add_subdirectory(farthest_images)
add_subdirectory(heat)
add_subdirectory(tsdf_fusion)

weft_example(pagerank WITH_KERNELS)
# On paper, the ranks are as 1 : 1.425 : 2.63625.
set_tests_properties(example.pagerank PROPERTIES PASS_REGULAR_EXPRESSION "page 2 leads with 0\\.520869")

weft_example(reactions WITH_KERNELS)
# The published solution of Robertson's problem has 0.7158 of A left at t = 40.
set_tests_properties(example.reactions PROPERTIES PASS_REGULAR_EXPRESSION "A is from .* to 0\\.71[56]")

if(TARGET weft::kokkos)
  weft_example(kokkos)
  target_link_libraries(weft_example_kokkos PRIVATE weft::kokkos)
  # On paper, x = t (1 - t) / 2, whose peak is 1/8.
  set_tests_properties(example.kokkos PROPERTIES PASS_REGULAR_EXPRESSION "converged.* peak is 0\\.125\n")
endif()
if(TARGET weft::mpi)
  add_subdirectory(distributed_poisson)
endif()
