// weft inside a Kokkos application. It is header-only, so one weft serves any build of Kokkos.
// Link the target `weft::kokkos`.
#pragma once

#include <weft/impl/kokkos/primitives/backend.hpp>
#include <weft/impl/portable/operations.hpp>
#include <weft/space/kokkos.hpp>
#include <weft/kokkos_views.hpp>
#include <weft/weft.hpp>
