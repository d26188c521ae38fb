// The argument checks of arrays, gemv and gemm.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <weft/dense/array_ops.hpp>
#include <weft/dense/array_view.hpp>
#include <weft/dense/detail/product.hpp>
#include <weft/detail/checks.hpp>
#include <weft/space/indices.hpp>

namespace weft::detail {
namespace {

std::string shape_text(const Region& region) {
  std::int64_t extents[max_rank];
  std::ranges::transform(region.axes, extents, &Region::Axis::extent);
  return detail::shape_text(extents, region.rank);
}

}  // namespace

void check_array(const void* data, const std::int64_t* shape, const std::int64_t* strides, int rank,
                 std::size_t element_bytes, std::size_t alignment, bool writable) {
  const char* op = "ArrayView";
  if (checked_volume(op, shape, rank) == 0) return;
  std::int64_t span = 1;
  for (int axis = 0; axis < rank; ++axis) {
    check_pointer(op, "data", data, shape[axis], strides[axis], element_bytes, alignment);
    if (__builtin_add_overflow(span, (shape[axis] - 1) * strides[axis], &span)) {
      fail<LimitError>(op, ": the strides span more than any memory holds");
    }
  }
  check_pointer(op, "data", data, span, 1, element_bytes, alignment);

  for (int axis = 0; writable && axis < rank; ++axis) {
    std::int64_t inner = 1;  // the span of the axes that are nested inside this one
    for (int other = 0; other < rank; ++other) {
      if (other != axis && strides[other] <= strides[axis])
        inner += (shape[other] - 1) * strides[other];
    }
    if (shape[axis] > 1 && strides[axis] < inner) {
      fail<ArgumentError>(op, ": axis ", axis, " has the stride ", strides[axis],
                          ", but the axes inside it span ", inner,
                          " elements; only a view of const elements may reuse them");
    }
  }
}

void check_array_copy(const Region& from, const Region& to) {
  const auto same_extent = [](Region::Axis a, Region::Axis b) { return a.extent == b.extent; };
  if (!std::equal(from.axes.begin(), from.axes.begin() + from.rank, to.axes.begin(),
                  to.axes.begin() + to.rank, same_extent)) {
    fail<DimensionError>("copy: the source is ", shape_text(from), ", but the destination is ",
                         shape_text(to));
  }
  if (!(from.data == to.data && from.has_strides_of(to)) && overlap(from, to)) {
    fail<ArgumentError>(
        "copy: the destination overlaps the source without being the same elements");
  }
}

void check_gemv(const Region& A, const Region& x, const Region& y) {
  const auto check_fits = [&](const char* name, const Region& vector, std::int64_t extent) {
    if (vector.axes[0].extent == extent) return;
    fail<DimensionError>("gemv: A is ", shape_text(A), ", but ", name, " has ",
                         vector.axes[0].extent, " elements");
  };
  check_fits("x", x, A.axes[1].extent);
  check_fits("y", y, A.axes[0].extent);
  check_disjoint("gemv", "A", A, "y", y);
  check_disjoint("gemv", "x", x, "y", y);
}

void check_gemm(const Region& A, const Region& B, const Region& C) {
  if (A.axes[1].extent != B.axes[0].extent) {
    fail<DimensionError>("gemm: A is ", shape_text(A), ", but B is ", shape_text(B));
  }
  if (C.axes[0].extent != A.axes[0].extent || C.axes[1].extent != B.axes[1].extent) {
    fail<DimensionError>("gemm: A * B is ", A.axes[0].extent, " x ", B.axes[1].extent,
                         ", but C is ", shape_text(C));
  }
  check_disjoint("gemm", "A", A, "C", C);
  check_disjoint("gemm", "B", B, "C", C);
}

}  // namespace weft::detail
