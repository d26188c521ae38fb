add_executable(tsdf_fusion)
weft_sources_with_kernels(tsdf_fusion main.cpp)
weft_own_target(tsdf_fusion)
target_link_libraries(tsdf_fusion PRIVATE weft::weft ZLIB::ZLIB)
