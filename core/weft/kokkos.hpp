// weft inside a Kokkos application. It is header-only, so one weft serves any build of Kokkos.
// Link the target `weft::kokkos`.
#pragma once

#include <weft/impl/kokkos/primitives/backend.hpp>
#include <weft/impl/portable/operations.hpp>
#include <weft/kokkos_views.hpp>
#include <weft/space/kokkos.hpp>
#include <weft/weft.hpp>

// These macros served the definitions included above. Keep them out of the user's file.
#undef WEFT_FOR_COMPLEXES
#undef WEFT_FOR_INDEX_PAIRS
#undef WEFT_FOR_INTEGERS
#undef WEFT_FOR_NUMBERS
#undef WEFT_FOR_PRODUCTS
#undef WEFT_FOR_REALS
#undef WEFT_FOR_SPACE
#undef WEFT_FOR_TYPE
#undef WEFT_FOR_VALUES
#undef WEFT_LAMBDA
#undef WEFT_OF_SPACE
#undef WEFT_OF_TYPE
#undef WEFT_ON_HOST
#undef WEFT_ON_SPACES
