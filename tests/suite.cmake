# The suite: one source for every space, in two halves that instantiate little in common. In a
# module's folder, kernels/ holds the files with lambdas, which for Cuda go through nvcc. Those in
# host/ belong to no space, and those in cuda/ test what only a GPU has.
set(dense_modules space dense batched)
set(sparse_modules sparse tuned formats graph precond multigrid krylov solver eigen)
foreach(half dense sparse)
  list(TRANSFORM ${half}_modules PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
  list(TRANSFORM ${half}_modules APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB ${half}_suite CONFIGURE_DEPENDS ${patterns})
  list(TRANSFORM ${half}_modules APPEND /kernels/*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB ${half}_kernels CONFIGURE_DEPENDS ${patterns})
endforeach()
