# Each binding is a thin layer over the C interface, <weft/weft.h>.

if(WEFT_BUILD_FORTRAN)
  add_library(weft_fortran "${weft_fortran_source}")
  add_library(weft::fortran ALIAS weft_fortran)
  set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
  set_target_properties(weft_fortran PROPERTIES
    EXPORT_NAME fortran Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON)
  target_include_directories(weft_fortran INTERFACE
    "$<BUILD_INTERFACE:${modules}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(weft_fortran PUBLIC weft::weft)
  weft_own_target(weft_fortran)
  if(WEFT_INSTALL)
    install(TARGETS weft_fortran EXPORT weft-targets)
    install(FILES "${modules}/weft.mod" TYPE INCLUDE)
  endif()
endif()

# A program that links it has an MPI already, so the installed target asks for none.
if(TARGET weft::mpi)
  add_library(weft_mpi STATIC mpi/ranks.cpp)
  add_library(weft::c_mpi ALIAS weft_mpi)
  set_target_properties(weft_mpi PROPERTIES EXPORT_NAME c_mpi POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(weft_mpi PUBLIC weft::weft PRIVATE $<BUILD_INTERFACE:MPI::MPI_CXX>)
  weft_own_target(weft_mpi)
  if(WEFT_INSTALL AND WEFT_WITH_MPI)
    install(TARGETS weft_mpi EXPORT weft-targets)
  endif()
endif()

# A module holds only the part of a static weft that it calls, and shows none of it.
function(weft_loadable target)
  weft_own_target(${target})
  target_link_libraries(${target} PRIVATE weft::weft)
  target_link_options(${target} PRIVATE
    "LINKER:--exclude-libs,ALL" "$<$<CONFIG:Release,MinSizeRel>:-s;LINKER:--gc-sections>")
endfunction()

if(WEFT_BUILD_PETSC)
  add_library(weft_petsc MODULE petsc/weft_petsc.c)
  weft_loadable(weft_petsc)
  target_link_libraries(weft_petsc PRIVATE weft::c_mpi PkgConfig::PETSc MPI::MPI_C)
  set_target_properties(weft_petsc PROPERTIES INSTALL_RPATH "$ORIGIN")
  if(WEFT_INSTALL)
    install(TARGETS weft_petsc LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  endif()
endif()

# pip builds this one, through pyproject.toml.
if(SKBUILD)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(nanobind CONFIG REQUIRED)
  nanobind_add_module(_core NB_STATIC NB_SUPPRESS_WARNINGS python/core.cpp)
  weft_loadable(_core)
  install(TARGETS _core LIBRARY DESTINATION weft)
endif()
