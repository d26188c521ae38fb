#pragma once

#include <weft/dense/vector_view.hpp>

namespace weft {

/// A matrix-free operator or a preconditioner: `f(in, out)` overwrites `out` with A in, or with
/// M^-1 in. It gets contiguous views that don't overlap, and must queue its work on `out.space()`.
template <class F, class T, class Space>
concept Operator =
    requires(F& f, VectorView<const T, Space> in, VectorView<T, Space> out) { f(in, out); };

}  // namespace weft
