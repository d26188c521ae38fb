// A solve in reverse Cuthill-McKee order, in which the products gather from the cache. The method
// runs wholly in the new numbering, on a tuned copy of A.
#pragma once

#include <cstdint>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/gather.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/graph/algorithms.hpp>
#include <weft/krylov/detail/system.hpp>
#include <weft/sparse/structure.hpp>
#include <weft/tuned/tuned_matrix.hpp>

namespace weft::detail {

template <class T, class Space>
class RenumberedSystem {
  using View = VectorView<T, Space>;
  using Any = AnyOperator<T, Space>;

 public:
  static void check(const char* op, const System<T, Space>& system) {
    if (system.ranks != nullptr) fail<ArgumentError>(op, ": a distributed solve can't reorder");
    if (!system.A.lend_csr)
      fail<ArgumentError>(op, ": to reorder, A must be a matrix, and not a callable");
  }

  /// The system must pass `check`.
  RenumberedSystem(const char* op, const System<T, Space>& system)
      : op_(op), order_(system.x.space()) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
    (*system.A.lend_csr)(system.x.space(), [&](const AnyCsr<T, Space>& A) {
      A.visit([&](auto csr) {
        order_ = weft::rcm(csr);
        matrix_ = weft::tune(weft::permute(csr, order_));
      });
    });
  }

  /// `system` must have the same A as the one that was renumbered.
  [[nodiscard]] SolveResult solve(const System<T, Space>& system,
                                  FunctionRef<SolveResult(const System<T, Space>&)> solve) const {
    const Space space = system.x.space();
    const std::int64_t n = system.x.size();
    auto b = renumbered(system.b), x = renumbered(system.x);
    const T* diagonal = system.M != nullptr ? system.M->diagonal : nullptr;
    const auto factors = diagonal != nullptr ? renumbered({Unchecked{}, space, diagonal, n, 1})
                                             : Vector<T, Space>(space);
    // Any other M works in the old numbering.
    const std::int64_t spare = system.M != nullptr && diagonal == nullptr ? n : 0;
    Vector<T, Space> old_in(space, spare), old_out(space, spare);
    const auto precondition = [&](typename Any::In in, View out, const Fusion<T, Space>& /*none*/) {
      if (diagonal != nullptr) return multiply(factors, in, out);
      gather_unchecked(op_, in, order_, old_in.view().on(out.space()), Indexed::destination);
      (*system.M)(old_in.view().on(out.space()), old_out.view().on(out.space()));
      gather_unchecked(op_, old_out.view(), order_, out);
    };
    const Any A = erase_operator(op_, "A", matrix_, x.view(), false);
    const Any M{.apply = precondition,
                .replayable = system.M != nullptr && system.M->replayable,
                .diagonal = diagonal != nullptr ? factors.data() : nullptr,
                .hides_errors = system.M != nullptr && system.M->hides_errors};

    const SolveResult result = solve({A, system.M != nullptr ? &M : nullptr, b, x, nullptr});
    gather_unchecked(op_, x.view(), order_, system.x, Indexed::destination);
    space.fence();
    return result;
  }

 private:
  [[nodiscard]] Vector<T, Space> renumbered(VectorView<const T, Space> old) const {
    Vector<T, Space> values(order_.space(), old.size(), uninitialized);
    gather_unchecked(op_, old, order_, values.view());
    return values;
  }

  const char* op_;
  Vector<std::int32_t, Space> order_;
  TunedMatrix<T, Space> matrix_;
};

}  // namespace weft::detail
