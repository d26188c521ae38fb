add_executable(distributed_poisson main.cpp)
weft_own_target(distributed_poisson)
target_include_directories(distributed_poisson PRIVATE ..)
target_link_libraries(distributed_poisson PRIVATE weft::mpi)

weft_add_mpi_test(example.distributed_poisson 3 distributed_poisson --size 12 --space serial)
set_tests_properties(example.distributed_poisson PROPERTIES
  PASS_REGULAR_EXPRESSION "1728 rows on 3 ranks.*converged.*largest error is [0-9.]+e-(0[7-9]|1)")
