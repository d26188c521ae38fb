#include <weft/impl/generic/sparse/csr_checks.hpp>
#include <weft/impl/generic/sparse/transpose.hpp>
#include <weft/impl/generic/units.hpp>

WEFT_UNIT_CSR_STRUCTURE(template, WEFT_UNIT_SPACE)
