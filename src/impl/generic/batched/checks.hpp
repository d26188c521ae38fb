// The argument checks of the batched and tall-skinny calls.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <weft/batched/detail/batch.hpp>

namespace weft::detail::batched {

/// The checks of one call. `first` gives the number of systems.
class Checks {
 public:
  Checks(const char* op, const Operand& first) : op_(op), first_(first) { limit(first); }

  /// Throws DimensionError unless `operand` has `rows` x `cols` for each system. `because` is the
  /// operand that asks for that shape.
  void shape(const Operand& operand, std::int64_t rows, std::int64_t cols,
             const Operand& because) const;
  void square() const;
  void tall() const;
  /// The shapes of b and x for the first operand's systems. x may be b, if the two agree.
  void sides(const Operand& b, const Operand& x) const;
  /// One `int` for each system, which overlaps none of the `others`.
  void status(const Operand& status, std::initializer_list<Operand> others) const;

  /// Throws ArgumentError if `output` overlaps one of the `others`.
  void apart(const Operand& output, std::initializer_list<Operand> others) const;
  /// The same, but the two may be exactly the same elements.
  void same_or_apart(const Operand& output, const Operand& input) const;

 private:
  void limit(const Operand& operand) const;

  const char* op_;
  Operand first_;
};

// A block of the orthonormalisation has up to 8 times as many rows as columns, and must be small
// enough for a batch.
inline constexpr std::int64_t most_tall_columns = 256;

/// Throws DimensionError unless the matrix is `rows` x `cols`, and LimitError for too many columns.
void check_block(const char* op, const char* name, const Region& matrix, std::int64_t rows,
                 std::int64_t cols);

}  // namespace weft::detail::batched
