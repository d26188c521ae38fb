# Asks for VERSION of the weft in PACKAGE, on a machine that seems to have CUDA of version TOOLKIT.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)
set(CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}")
find_package(weft ${VERSION} REQUIRED PATHS "${PACKAGE}" NO_DEFAULT_PATH)
