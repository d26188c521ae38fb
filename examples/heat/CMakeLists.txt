add_executable(heat)
weft_sources_with_kernels(heat main.cpp)
weft_own_target(heat)
target_link_libraries(heat PRIVATE weft::weft)
