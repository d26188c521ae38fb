#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <weft/dense/array_ops.hpp>
#include <weft/dense/array_view.hpp>
#include <weft/detail/checks.hpp>
#include <weft/dense/detail/product.hpp>
#include <weft/space/indices.hpp>

namespace weft::detail {
namespace {

template <class Extent>
std::string shape_text(int rank, Extent extent) {
  std::string text = message(extent(0));
  for (int axis = 1; axis < rank; ++axis) text += message(" x ", extent(axis));
  return text;
}

std::string shape_text(const Region& region) {
  return shape_text(region.rank,
                    [&](int axis) { return region.axes[static_cast<std::size_t>(axis)].extent; });
}

}  // namespace

std::int64_t checked_volume(const char* op, const std::int64_t* extents, int rank) {
  const auto text = [&] { return shape_text(rank, [&](int axis) { return extents[axis]; }); };
  std::int64_t count = 1;
  bool empty = false;
  for (int axis = 0; axis < rank; ++axis) {
    if (extents[axis] < 0)
      fail<DimensionError>(op, ": the shape ", text(), " has a negative extent");
    if (extents[axis] == 0) {
      empty = true;
    } else if (__builtin_mul_overflow(count, extents[axis], &count)) {
      fail<LimitError>(op, ": the shape ", text(), " has more indices than 64 bits can count");
    }
  }
  return empty ? 0 : count;
}

std::int64_t checked_extent(const char* op, int axis, std::int64_t lower, std::int64_t upper) {
  const auto text = [&] {
    return message(op, ": axis ", axis, " runs from ", lower, " to ", upper);
  };
  if (upper < lower) fail<DimensionError>(text(), ", which is backwards");
  std::int64_t extent = 0;
  if (__builtin_sub_overflow(upper, lower, &extent)) {
    fail<LimitError>(text(), ", which is more indices than 64 bits can count");
  }
  return extent;
}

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
