add_executable(elasticity main.cpp)
weft_own_target(elasticity)
target_link_libraries(elasticity PRIVATE weft::weft)
