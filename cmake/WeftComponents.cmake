# The header-only targets weft::kokkos and weft::mpi, over the Kokkos and the MPI that the caller has
# found. The build tree and the installed package both make them here.

function(weft_add_components)
  if(TARGET Kokkos::kokkos AND NOT TARGET weft::kokkos)
    # Debian's package names an include folder that doesn't exist.
    get_target_property(folder Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
    if(folder MATCHES "^/[^;]*$" AND NOT EXISTS "${folder}" AND Kokkos_INCLUDE_DIRS)
      set_target_properties(Kokkos::kokkos PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
    endif()
    add_library(weft::kokkos INTERFACE IMPORTED ${ARGN})
    target_link_libraries(weft::kokkos INTERFACE weft::weft Kokkos::kokkos)
  endif()
  if(TARGET MPI::MPI_CXX AND NOT TARGET weft::mpi)
    add_library(weft::mpi INTERFACE IMPORTED ${ARGN})
    target_link_libraries(weft::mpi INTERFACE weft::weft MPI::MPI_CXX)
  endif()
endfunction()
