# The examples, as programs and through their headers, on each space.
if(NOT WEFT_BUILD_EXAMPLES)
  return()
endif()

# Bad input is refused in the same way on every space, so only the first tests that.
set(refusals refusals.cpp)
foreach(space IN LISTS tested_spaces)
  string(TOLOWER ${space} label)
  set(target weft_test_examples_${label})
  add_executable(${target})
  if(space STREQUAL "Cuda")
    weft_unit(${target} all.cu ${main} fusion.cpp programs.cpp)
  else()
    weft_unit(${target} all.cpp ${main} fusion.cpp programs.cpp ${refusals})
    unset(refusals)
  endif()
  target_compile_definitions(${target} PRIVATE
    WEFT_TEST_SPACE=weft::${space}
    "WEFT_ELASTICITY=\"$<TARGET_FILE:elasticity>\""
    "WEFT_FARTHEST_IMAGES=\"$<TARGET_FILE:farthest_images>\""
    "WEFT_VIBRATION=\"$<TARGET_FILE:vibration>\""
    "WEFT_HEAT=\"$<TARGET_FILE:heat>\""
    "WEFT_TSDF_FUSION=\"$<TARGET_FILE:tsdf_fusion>\"")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/examples")
  target_link_libraries(${target} PRIVATE ZLIB::ZLIB)
  add_dependencies(${target} elasticity farthest_images heat tsdf_fusion vibration)
  weft_test_target(${target} ${label})
endforeach()
