// Joins the parts of `Multigrid`: it brings A into the form that the set-up takes, chooses the
// cycle's precision, and converts the vectors at the cycle's edge.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>

#include <weft/impl/generic/multigrid/cycle.hpp>
#include <weft/multigrid/detail/hierarchy.hpp>

namespace weft::detail {

namespace multigrid {

/// Calls `use` with A in double precision, canonical, and with 32-bit columns.
template <class T, class Space, class Use>
void with_plain_form(const AnyCsr<T, Space>& given, const Use& use) {
  on_canonical(op, given, [&](const AnyCsr<T, Space>& A) {
    const auto on_pattern = [&](const AnyPattern<Space>& pattern) {
      if constexpr (std::same_as<T, Double<T>>) {
        use(AnyCsr<T, Space>(pattern, A.values));
      } else {
        use(AnyCsr<Double<T>, Space>(pattern, copy_to<Double<T>>(A.space, A.all_values()).data()));
      }
    };
    A.columns.element_bytes == 4 ? on_pattern(A)
                                 : on_pattern(PatternOps<Space>::copy(op, A).view());
  });
}

template <class T, class Space>
Vector<ShortWeight<T>, Space> shortened(const Vector<T, Space>& weights, Slice own) {
  const T* weight = weights.data() + own.first;
  return tabulate<ShortWeight<T>>(
      weights.space(), own.count,
      WEFT_LAMBDA(std::int64_t i) { return ShortWeight<T>::of(weight[i]); });
}

/// Stores the power of two that is nearest below a size, or 1 if there is none, and its inverse.
struct StoreUnit {
  double* unit;

  WEFT_HOST_DEVICE void operator()(double size) const {
    const auto power = bits_as<double>(bits_as<std::uint64_t>(size) & 0x7ff0'0000'0000'0000);
    unit[0] = power > 0 && is_finite(power) ? power : 1;
    unit[1] = div(1.0, unit[0]);
  }
};

/// Finds the unit in which W r is about 1. Dividing by it is exact, so a cycle stays linear.
template <class T, class Space>
void find_unit(Space space, const Ranges* ranks, const ShortWeight<Double<T>>* weights,
               VectorView<const T, Space> r, double* unit) {
  const auto size_of = WEFT_LAMBDA(std::int64_t i) {
    const Complex<double> scaled(mul(weights[i].get(), Double<T>(r[i])));
    return Real<T> ? modulus(scaled.real()) : max(modulus(scaled.real()), modulus(scaled.imag()));
  };
  if (ranks == nullptr)
    return Backend<Space>::reduce(op, space, r.size(), Max<double>{}, size_of, StoreUnit{unit});
  const auto own = await<double>(space, [&](double* most) {
    Backend<Space>::reduce(op, space, r.size(), Max<double>{}, size_of, StoreTo<double>{most});
  });
  const double size = joined(ranks, own, Max<double>{});
  each_row(space, 1, WEFT_LAMBDA(std::int64_t /*i*/) { StoreUnit{unit}(size); });
}

template <class T, class V, class Space>
void apply_cycle(Cycle<V, Space>& cycle, const ShortWeight<Double<T>>* weights, const double* unit,
                 VectorView<const T, Space> r, VectorView<T, Space> z) {
  assign(
      op, VectorView<V, Space>(Unchecked{}, z.space(), cycle.input(), r.size(), 1),
      WEFT_LAMBDA(std::int64_t i) {
        return static_cast<V>(mul(unit[1], mul(weights[i].get(), Double<T>(r[i]))));
      });
  const auto result = cycle.run(z.space());
  assign(
      op, z, WEFT_LAMBDA(std::int64_t i) {
        return static_cast<T>(
            mul(unit[0], Double<T>(add(result.x[i], mul(result.factor, result.r[i])))));
      });
}

/// The same for several vectors at once, which the cycle holds interleaved. Each has its own unit.
template <class T, class V, class Space>
void apply_cycle(Cycle<V, Space>& cycle, const ShortWeight<Double<T>>* weights, const double* units,
                 Space space, std::int64_t rows, const ColumnPairs<T>& columns) {
  const std::int64_t width = columns.count;
  cycle.widen(width);
  assign(
      op, VectorView<V, Space>(Unchecked{}, space, cycle.input(), rows * width, 1),
      WEFT_LAMBDA(std::int64_t e) {
        const std::int64_t i = columns.row_of(e), j = columns.column_of(e);
        return static_cast<V>(
            mul(units[2 * j + 1], mul(weights[i].get(), Double<T>(columns.in[j][i]))));
      });
  const auto result = cycle.run(space, width);
  each_row(
      space, rows, WEFT_LAMBDA(std::int64_t i) {
        for (std::int64_t j = 0; j < width; ++j) {
          const V z = add(result.x[i * width + j], mul(result.factor, result.r[i * width + j]));
          columns.out[j][i] = static_cast<T>(mul(units[2 * j], Double<T>(z)));
        }
      });
}

/// On several ranks it takes this rank's rows, whose columns are those of `unknowns`.
template <class T, class Space>
class Aggregation final : public Hierarchy<T, Space> {
  using Wide = Double<T>;
  using Clock = std::chrono::steady_clock;
  static constexpr bool is_single = std::same_as<T, Single<T>>;

 public:
  Aggregation(const AnyCsr<T, Space>& A, const Overlap<Space>& unknowns,
              const DenseMatrix<Wide, Space>& modes, const MultigridOptions& options)
      : options_(options),
        fingerprint_(PatternOps<Space>::fingerprint(op, A)),
        levels_(unknowns, options, is_single ? 0x1p-20 : 0x1p-44),
        weights_(A.space),
        unit_(A.space, 2 * ColumnPairs<T>::most) {
    set_up(A, [&](const AnyCsr<Wide, Space>& plain) { return levels_.build(plain, modes); });
  }

  void update_values(const AnyCsr<T, Space>& given, const Numbering* columns) override {
    given.space.fence();
    AnyCsr<T, Space> A = given;
    A.space = unit_.space();
    const Numbering* first = unknowns().numbering();
    const bool has_same_ghosts = first && columns ? *first == *columns : first == columns;
    if (!has_same_ghosts || PatternOps<Space>::fingerprint(op, A) != fingerprint_)
      fail<StructureError>(
          op, ": A's offsets or columns differ from its first matrix's; make a new one");
    set_up(A, [&](const AnyCsr<Wide, Space>& plain) { return levels_.repeat(plain); });
  }

  void apply(VectorView<const T, Space> r, VectorView<T, Space> z) override {
    if (unknowns().global_size() == 0) return;
    if (!is_whole_)
      fail<ArgumentError>(op, ": its last update_values ran out of memory; call that again");
    find_unit<T>(z.space(), unknowns().ranks(), weights_.data(), r, unit_.data());
    with_cycle(*this,
               [&](auto& cycle) { apply_cycle<T>(cycle, weights_.data(), unit_.data(), r, z); });
  }

  void apply(const ColumnPairs<T>& columns) override {
    const Space space = unit_.space();
    const std::int64_t rows = weights_.size();
    for (int j = 0; j < columns.count; ++j) {
      find_unit<T>(space, nullptr, weights_.data(), {Unchecked{}, space, columns.in[j], rows, 1},
                   unit_.data() + std::ptrdiff_t{2} * j);
    }
    with_cycle(*this, [&](auto& cycle) {
      apply_cycle<T>(cycle, weights_.data(), unit_.data(), space, rows, columns);
    });
  }

  [[nodiscard]] MultigridDescription describe() const override {
    MultigridDescription description = description_;
    with_cycle(*this, [&](const auto& cycle) { description.levels = cycle.describe(); });
    if (description.levels.empty()) return description;
    description.levels.front().bytes += bytes_of(weights_);
    std::int64_t entries = 0;
    for (const auto& level : description.levels) {
      entries += level.entries;
      description.bytes += level.bytes;
    }
    description.operator_complexity =
        static_cast<double>(entries) / static_cast<double>(description.levels.front().entries);
    for (const auto& step : levels_.steps()) description.plan_bytes += step.bytes();
    return description;
  }

 private:
  // Rounding a vector adds an error of epsilon sqrt(condition) in the energy norm, which up to here
  // is too small to cost an iteration.
  static constexpr double most_condition_in_single = 1e9;

  [[nodiscard]] const Overlap<Space>& unknowns() const { return levels_.unknowns(0); }

  template <class Self, class Use>
  static void with_cycle(Self& self, const Use& use) {
    if constexpr (!is_single) {
      if (!self.description_.is_single) return use(self.full_);
    }
    use(self.single_);
  }

  /// Nothing changes before all values are known, which is past every check.
  template <class Values>
  void set_up(const AnyCsr<T, Space>& A, const Values& values_of) {
    if (unknowns().global_size() == 0) return;
    A.space.fence();
    const Clock::time_point start = Clock::now();
    with_plain_form(A, [&](const AnyCsr<Wide, Space>& plain) {
      LevelValues<Wide, Space> values = values_of(plain);
      is_whole_ = false;
      description_.block_size = levels_.block_size();
      description_.condition = values.condition;
      description_.is_hermitian = values.is_hermitian;
      description_.is_single = is_single || options_.precision == CyclePrecision::single ||
                               (options_.precision == CyclePrecision::automatic &&
                                values.condition <= most_condition_in_single);
      description_.is_single ? void(full_ = {}) : void(single_ = {});
      with_cycle(*this, [&](auto& cycle) { cycle.load(plain, levels_, values, options_.sweeps); });
      weights_ = shortened(values.weights.front(), unknowns().own());
      is_whole_ = true;
    });
    A.space.fence();
    description_.setup_seconds = std::chrono::duration<double>(Clock::now() - start).count();
  }

  MultigridOptions options_;
  std::uint64_t fingerprint_;
  Levels<Wide, Space> levels_;
  Cycle<Single<T>, Space> single_;
  Cycle<T, Space> full_;
  Vector<ShortWeight<Wide>, Space> weights_;  // of the finest level
  Vector<double, Space> unit_;
  MultigridDescription description_;
  bool is_whole_ = true;
};

}  // namespace multigrid

template <class T, class Space>
std::unique_ptr<Hierarchy<T, Space>> MultigridOps<T, Space>::build(
    const AnyCsr<T, Space>& A, DenseMatrix<Double<T>, Space> modes,
    const MultigridOptions& options) {
  if (A.rows > highest<std::int32_t>)
    fail<LimitError>(multigrid::op, ": A has ", A.rows, " rows, but the most is ",
                     highest<std::int32_t>);
  return std::make_unique<multigrid::Aggregation<T, Space>>(A, distributed::Overlap<Space>(A.rows),
                                                            modes, options);
}

}  // namespace weft::detail
