#include <weft/impl/generic/batched/checks.hpp>

#include <algorithm>
#include <string>

#include <weft/detail/checks.hpp>

namespace weft::detail::batched {
namespace {

std::string extents_of(const Region& region) {
  std::int64_t extents[max_rank];
  std::ranges::transform(region.axes, extents, &Region::Axis::extent);
  return detail::shape_text(extents, region.rank);
}

}  // namespace

void Checks::limit(const Operand& operand) const {
  constexpr std::int64_t most = 1 << 20;
  if (std::max({operand.rows(), operand.cols(), operand.rows() * operand.cols()}) <= most) return;
  fail<LimitError>(op_, ": ", operand.name, " is ", extents_of(operand.region),
                   ", but a matrix of a batch has at most ", most,
                   " elements; the first axis counts the systems");
}

void Checks::shape(const Operand& operand, std::int64_t rows, std::int64_t cols,
                   const Operand& because) const {
  if (!operand.is_shared && operand.count() != first_.count()) {
    fail<DimensionError>(op_, ": ", first_.name, " has ", first_.count(), " systems, but ",
                         operand.name, " has ", operand.count(), "; the first axis counts them");
  }
  if (operand.rows() != rows || operand.cols() != cols) {
    fail<DimensionError>(op_, ": ", because.name, " is ", extents_of(because.region), ", so ",
                         operand.name, " needs ", rows, " x ", cols, " for each system, but it is ",
                         extents_of(operand.region));
  }
  limit(operand);
}

void Checks::square() const {
  if (first_.rows() == first_.cols()) return;
  fail<DimensionError>(op_, ": ", first_.name, " is ", extents_of(first_.region),
                       ", but must be count x n x n");
}

void Checks::tall() const {
  if (first_.rows() >= first_.cols()) return;
  fail<DimensionError>(op_, ": ", first_.name, " is ", extents_of(first_.region),
                       ", but each matrix needs at least as many rows as columns");
}

void Checks::sides(const Operand& b, const Operand& x) const {
  shape(b, first_.rows(), b.cols(), first_);
  shape(x, first_.cols(), b.cols(), x.rows() != first_.cols() ? first_ : b);
  apart(x, {first_});
  same_or_apart(x, b);
}

void Checks::status(const Operand& status, std::initializer_list<Operand> others) const {
  shape(status, 1, 1, first_);
  apart(status, others);
}

void Checks::apart(const Operand& output, std::initializer_list<Operand> others) const {
  for (const Operand& other : others)
    check_disjoint(op_, other.name, other.region, output.name, output.region);
}

void Checks::same_or_apart(const Operand& output, const Operand& input) const {
  const Region &a = output.region, &b = input.region;
  if (a.data == b.data && a.rank == b.rank && output.rows() == input.rows() && a.has_strides_of(b))
    return;
  if (!overlap(a, b)) return;
  fail<ArgumentError>(op_, ": ", output.name, " overlaps ", input.name,
                      " without being the same elements; copy one of them first");
}

void check_block(const char* op, const char* name, const Region& matrix, std::int64_t rows,
                 std::int64_t cols) {
  if (matrix.axes[0].extent != rows || matrix.axes[1].extent != cols) {
    fail<DimensionError>(op, ": ", name, " is ", extents_of(matrix), ", but must be ", rows, " x ",
                         cols);
  }
  if (cols > most_tall_columns) {
    fail<LimitError>(op, ": ", name, " has ", cols, " columns, but the most is ",
                     most_tall_columns);
  }
}

}  // namespace weft::detail::batched
