add_executable(elasticity main.cpp)
weft_own_target(elasticity)
target_link_libraries(elasticity PRIVATE weft::weft)

add_executable(vibration vibration.cpp)
weft_own_target(vibration)
target_link_libraries(vibration PRIVATE weft::weft ZLIB::ZLIB)
