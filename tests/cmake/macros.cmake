# Preprocesses HEADER, and fails if it leaves a user any macro of ours that the docs don't allow.
list(TRANSFORM FOLDERS PREPEND -I)
execute_process(COMMAND "${COMPILER}" -std=c++20 -dM -E ${FOLDERS} -include ${HEADER} -xc++ /dev/null
                OUTPUT_VARIABLE defined COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "#define WEFT_[A-Z_]+" macros "${defined}")
if(NOT macros MATCHES WEFT_HOST_DEVICE)
  message(FATAL_ERROR "${HEADER} didn't define WEFT_HOST_DEVICE")
endif()
set(public "VERSION.*|HAS_(CUDA|OPENMP)|HOST_DEVICE")
set(reserved "DETAIL_(COMPILER|CALLS_FUNCTOR|UNROLL|INDEPENDENT_ITERATIONS)")
list(FILTER macros EXCLUDE REGEX " WEFT_(${public}|${reserved})$")
if(macros)
  message(FATAL_ERROR "${HEADER} leaks: ${macros}")
endif()
