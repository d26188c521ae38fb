// The Krylov methods. `AnySolver`, the command and MPI offer whatever is listed here.
#pragma once

#include <tuple>

#include <weft/impl/generic/krylov/bicgstab.hpp>
#include <weft/impl/generic/krylov/cg.hpp>
#include <weft/impl/generic/krylov/cocg.hpp>
#include <weft/impl/generic/krylov/flexible_cg.hpp>
#include <weft/impl/generic/krylov/gmres.hpp>
#include <weft/impl/generic/krylov/minres.hpp>

namespace weft::detail {

template <class T>
using Methods = std::tuple<Cg<T>, Bicgstab<T>, Gmres<T>, Minres<T>, FlexibleCg<T>, Cocg<T>>;

}  // namespace weft::detail
