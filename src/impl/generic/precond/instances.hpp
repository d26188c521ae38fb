// What the library compiles of the precond module, for each of its spaces.
#pragma once

#include <weft/impl/generic/instantiate.hpp>
#include <weft/impl/generic/precond/block_jacobi.hpp>
#include <weft/impl/generic/precond/chebyshev.hpp>
#include <weft/impl/generic/precond/direct.hpp>
#include <weft/impl/generic/precond/factors.hpp>
#include <weft/impl/generic/precond/filled_factors.hpp>
#include <weft/impl/generic/precond/jacobi.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_VALUES(JacobiOps)
WEFT_FOR_VALUES(BlockJacobiOps)
WEFT_FOR_VALUES(ChebyshevOps)
WEFT_FOR_VALUES(FactorOps)
WEFT_FOR_VALUES(FilledFactorOps)
WEFT_FOR_VALUES(DirectOps)
// clang-format on

}  // namespace weft::detail
