# The examples, as programs and through their headers, on each space.
if(NOT WEFT_BUILD_EXAMPLES)
  return()
endif()

foreach(space IN LISTS tested_spaces)
  string(TOLOWER ${space} label)
  string(TOUPPER ${space} language)
  set(target weft_test_examples_${label})
  weft_source_for_space(fusion fusion.cpp WEFT_TEST_SPACE ${space} ${language})
  add_executable(${target} ../support/main.cpp programs.cpp "${fusion}")
  target_compile_definitions(${target} PRIVATE
    WEFT_TEST_SPACE=weft::${space}
    "WEFT_FARTHEST_IMAGES=\"$<TARGET_FILE:farthest_images>\""
    "WEFT_HEAT=\"$<TARGET_FILE:heat>\""
    "WEFT_TSDF_FUSION=\"$<TARGET_FILE:tsdf_fusion>\"")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/examples")
  target_link_libraries(${target} PRIVATE ZLIB::ZLIB)
  add_dependencies(${target} farthest_images heat tsdf_fusion)
  weft_test_target(${target} ${label})
endforeach()

# Bad input is refused in the same way on every space.
list(GET tested_spaces 0 first)
string(TOLOWER ${first} first)
target_sources(weft_test_examples_${first} PRIVATE refusals.cpp)
