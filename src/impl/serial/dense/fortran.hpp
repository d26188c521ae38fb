// The host's BLAS and LAPACK, loaded on first use. Linking them would map them into every program,
// and start their threads there.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/impl/serial/dense/blas_gate.hpp>
#include <weft/value.hpp>

namespace weft::detail::serial {

/// Each is null if the build found none, or with `WEFT_BLAS=0`. The first call throws ArgumentError
/// if `WEFT_BLAS` names a library that can't be loaded.
[[nodiscard]] void* blas_library();
[[nodiscard]] void* lapack_library();

/// Every call into either passes through it. There must be a BLAS.
[[nodiscard]] BlasGate& blas_gate();
/// The gate for SuiteSparse, which links a BLAS of its own choice. Call it once.
[[nodiscard]] BlasGate& blas_gate_of(void* library);

/// The address of the routine `name` for a type, such as 'd'. Throws ArgumentError if it has none.
[[nodiscard]] void* find_routine(void* library, char type, const char* name);

/// The Fortran interface takes every argument by address, and then the length of each character.
template <class Routine, Value T>
[[nodiscard]] Routine* routine(void* library, const char* name) {
  const char type = sizeof(RealOf<T>) == 4 ? (Real<T> ? 's' : 'c') : (Real<T> ? 'd' : 'z');
  return reinterpret_cast<Routine*>(find_routine(library, type, name));
}

/// An integer that reads the same in 32 bits and, on a little-endian machine, in 64.
struct alignas(8) Integer {
  Integer(std::int64_t value) : low(static_cast<std::int32_t>(value)), high(value < 0 ? -1 : 0) {}
  std::int32_t low;
  std::int32_t high;
};

using Char = const char&;
using Int = const Integer&;

}  // namespace weft::detail::serial
