// What the library compiles of the sparse module, for each of its spaces.
#pragma once

#include <weft/impl/generic/instantiate.hpp>
#include <weft/impl/generic/sparse/add.hpp>
#include <weft/impl/generic/sparse/csr.hpp>
#include <weft/impl/generic/sparse/csr_checks.hpp>
#include <weft/impl/generic/sparse/diagonal.hpp>
#include <weft/impl/generic/sparse/dirichlet.hpp>
#include <weft/impl/generic/sparse/drop.hpp>
#include <weft/impl/generic/sparse/elements.hpp>
#include <weft/impl/generic/sparse/fingerprint.hpp>
#include <weft/impl/generic/sparse/matrix_statistics.hpp>
#include <weft/impl/generic/sparse/patterns.hpp>
#include <weft/impl/generic/sparse/spgemm.hpp>
#include <weft/impl/generic/sparse/transpose.hpp>
#include <weft/impl/generic/sparse/triplets.hpp>

namespace weft::detail {

// clang-format off
WEFT_FOR_INDEX_PAIRS(WEFT_FOR_PRODUCTS, CsrProductOps)
WEFT_FOR_INDEX_PAIRS(WEFT_FOR_SPACE, CsrPatternOps)
WEFT_FOR_INDEX_PAIRS(WEFT_FOR_VALUES, TransposeOps)

WEFT_FOR_SPACE(PatternOps)
WEFT_FOR_SPACE(GroupOps)
WEFT_FOR_VALUES(GroupSumOps)
WEFT_FOR_SPACE(ElementPatternOps)
WEFT_FOR_VALUES(ElementOps)
WEFT_FOR_VALUES(AddOps)
WEFT_FOR_SPACE(SpgemmPatternOps)
WEFT_FOR_VALUES(SpgemmOps)

WEFT_FOR_VALUES(DiagonalOps)
WEFT_FOR_VALUES(DirichletOps)
WEFT_FOR_VALUES(DropOps)
WEFT_FOR_SPACE(DiagonalCountOps)
WEFT_FOR_VALUES(MatrixStatisticsOps)
// clang-format on

}  // namespace weft::detail
