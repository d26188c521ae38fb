# Which GPUs to compile for, where the user hasn't said.

# Code for Hopper, and PTX that any other GPU from Turing on compiles when the program starts.
set(weft_any_gpu 75-virtual 90-real 90-virtual)

# Sets `result` to the GPUs that are here. `weft_any_gpu` stands in if there is none, and for one
# that the compiler doesn't know.
function(weft_choose_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listed ERROR_QUIET)
  string(REPLACE "\n" ";" capabilities "${listed}")
  list(FILTER capabilities INCLUDE REGEX "^[0-9]+\\.[0-9]$")
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE known)

  set(chosen "")
  foreach(capability IN LISTS capabilities)
    string(REPLACE "." "" architecture ${capability})
    if(known MATCHES "sm_${architecture}\n")
      list(APPEND chosen ${architecture})
    else()
      message(STATUS "weft: this nvcc has no code for the GPU of compute capability ${capability}")
      list(APPEND chosen ${weft_any_gpu})
    endif()
  endforeach()
  if(NOT chosen)
    set(chosen ${weft_any_gpu})
  endif()
  list(REMOVE_DUPLICATES chosen)
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()
