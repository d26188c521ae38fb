#pragma once

#include <weft/dense/array_ops.hpp>
#include <weft/dense/elementwise.hpp>
#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/dense/region.hpp>
#include <weft/primitives/box.hpp>

namespace weft::detail {

template <class T, int Rank>
struct ScaleElement {
  Coefficient<T> alpha;
  T* data;
  Indices<Rank> strides;

  WEFT_HOST_DEVICE void operator()(const Indices<Rank>& index) const {
    T& element = data[offset_of(index, strides)];
    element = scaled(alpha.get(), element);
  }
};

template <class T, class Space>
void ArrayOps<T, Space>::scale(Space space, Coefficient<T> alpha, const Region& x) {
  if (x.bytes() == 0) return;
  // Reuse `plan_copy` to merge the array's axes. With strides in elements and a null address, its
  // plan has the fewest axes that cover the array.
  Region in_elements = x;
  in_elements.data = nullptr;
  in_elements.element_bytes = 1;
  for (Region::Axis& axis : in_elements.axes) axis.stride_bytes /= x.element_bytes;
  const CopyPlan plan = plan_copy(in_elements, in_elements, 1);

  T* data = reinterpret_cast<T*>(x.data);
  if (plan.rank == 1) {
    return ElementwiseOps<T, Space>::scale(
        alpha, {space, data, last_axes<1>(plan.extents)[0], last_axes<1>(plan.to_strides)[0]});
  }
  with_rank(plan, [&]<int Rank>() {
    Backend<Space>::for_each_in_box(
        "scale", space, last_axes<Rank>(plan.extents), light_box_grain,
        ScaleElement<T, Rank>{alpha, data, last_axes<Rank>(plan.to_strides)});
  });
}

}  // namespace weft::detail
