// The few things that must be spelt differently for each compiler.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#include <weft/config.hpp>

/// Marks a function or lambda that may run on any space.
#if defined(__CUDACC__) || defined(__HIP__)
#define WEFT_HOST_DEVICE __host__ __device__
#else
#define WEFT_HOST_DEVICE
#endif

// A template that takes a user's functor can launch CUDA kernels only under nvcc. An inline
// namespace for each compiler keeps the two definitions apart in a program that mixes them.
#ifdef __CUDACC__
#define WEFT_DETAIL_COMPILER for_nvcc
#else
#define WEFT_DETAIL_COMPILER for_host_compiler
#endif

// Precedes a host-device function that calls a user's functor. It turns off nvcc's check that the
// functor can run on a device, which on a host space it needn't.
#ifdef __NVCC__
#define WEFT_DETAIL_CALLS_FUNCTOR _Pragma("nv_exec_check_disable")
#else
#define WEFT_DETAIL_CALLS_FUNCTOR
#endif

#ifdef __CUDA_ARCH__
#define WEFT_DETAIL_UNROLL _Pragma("unroll")
#else
#define WEFT_DETAIL_UNROLL
#endif

// Lets the next loop be vectorised although its output may be one of its inputs.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define WEFT_DETAIL_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#else
#define WEFT_DETAIL_INDEPENDENT_ITERATIONS
#endif
