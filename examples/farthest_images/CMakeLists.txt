# A host compiler builds all of it, and it still reaches the GPU.
add_executable(farthest_images idx.cpp main.cpp)
weft_own_target(farthest_images)
target_link_libraries(farthest_images PRIVATE weft::weft ZLIB::ZLIB)
