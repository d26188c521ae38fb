# The default architectures, given what nvidia-smi and an nvcc for Turing to Hopper print.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/WeftArchitectures.cmake")

set(tools "${CMAKE_CURRENT_BINARY_DIR}/fake_tools")
set(ENV{PATH} "${tools}:$ENV{PATH}")
set(CMAKE_CUDA_COMPILER "${tools}/nvcc")

function(fake tool output)
  file(WRITE "${tools}/${tool}" "#!/bin/sh\nprintf '${output}'\n")
  file(CHMOD "${tools}/${tool}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

function(expect gpus expected)
  fake(nvidia-smi "${gpus}")
  weft_choose_architectures(chosen)
  if(NOT chosen STREQUAL expected)
    message(SEND_ERROR "For the GPUs '${gpus}' it chose '${chosen}', not '${expected}'")
  endif()
endfunction()

fake(nvcc "sm_75\nsm_80\nsm_90\n")
expect("9.0\n8.0\n9.0\n" "90;80")
expect("" "75-virtual;90-real;90-virtual")
expect("Driver/library version mismatch\nNVML library version: 5.0\n" "75-virtual;90-real;90-virtual")
expect("6.1\n" "75-virtual;90-real;90-virtual")
expect("8.0\n12.0\n" "80;75-virtual;90-real;90-virtual")
