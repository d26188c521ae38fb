// `weft::solve` with no options against the best choice by name, and several right-hand sides
// together against one after another.
#include <cstdint>
#include <string>

#include "support/compare.hpp"
#include "support/data.hpp"
#include "support/pdes.hpp"

namespace bench {
namespace {

template <class Space>
struct OnSpace {
  OnSpace(Space space, const System& system)
      : A(weft::copy_to(space, system.A)),
        b(weft::copy_to(space, system.b)),
        coordinates(weft::copy_to(space, system.coordinates)) {}

  /// `make(near null space)`, or `make()` if there is none.
  template <class Make>
  [[nodiscard]] auto with_modes(const Make& make) const {
    return coordinates.size() > 0 ? make(weft::rigid_body_modes(coordinates)) : make();
  }

  void check(weft::VectorView<const double, Space> side,
             weft::VectorView<const double, Space> x) const {
    auto r = weft::zeros_like(b);
    require_near(weft::residual(A, x, side, r), 0, 1.01e-8 * weft::norm2(side));
  }

  weft::CsrMatrix<double, Space> A;
  weft::Vector<double, Space> b;
  weft::DenseMatrix<double, Space> coordinates;
};

template <class Space>
void stage_choice(Space space, const System& system, const Judge& judge) {
  const OnSpace s(space, system);
  auto x = weft::zeros_like(s.b);
  const auto solver = [&](const char* name, const auto& solve) {
    const auto run = [&, solve] {
      weft::set_zero(x);
      solve();
    };
    return Contender{name, run, [&, run] {
                       run();
                       s.check(s.b, x);
                     }};
  };
  const auto method = [&](const auto& A, auto&& M) {
    return system.is_symmetric ? weft::cg(A, s.b, x, M) : weft::bicgstab(A, s.b, x, M);
  };
  const auto chosen = [&](const auto&... modes) { return weft::solve(s.A, s.b, x, modes...); };
  const auto multigrid = [&](const auto&... modes) {
    return method(s.A, weft::Multigrid(s.A, modes...));
  };
  judge({.fence = [space] { space.fence(); },
         .bytes = 0,
         .contenders = {solver("weft", [&] { return s.with_modes(chosen); }),
                        solver("amg", [&] { return s.with_modes(multigrid); }),
                        solver("jacobi", [&] { method(weft::tune(s.A), weft::Jacobi(s.A)); })},
         .label = s.with_modes(chosen).precond});
}

template <class Space>
void stage_columns(Space space, const System& system, const Judge& judge) {
  constexpr std::int64_t columns = 8;
  const OnSpace s(space, system);
  auto solver = s.with_modes([&](const auto&... modes) { return weft::Solver(s.A, modes...); });
  weft::DenseMatrix<double, Space> B(space, {s.A.rows(), columns}, weft::Layout::column_major),
      X(space, {s.A.rows(), columns}, weft::Layout::column_major);
  weft::copy(random_vector<double>(B.size(), 1), B.flat());
  const auto together = [&] {
    weft::set_zero(X);
    solver.solve(B, X);
  };
  const auto in_turn = [&] {
    weft::set_zero(X);
    for (std::int64_t j = 0; j < columns; ++j)
      solver.solve(B.view().slice(weft::all, j), X.view().slice(weft::all, j));
  };
  const auto check = [&] {
    together();
    for (std::int64_t j = 0; j < columns; ++j)
      s.check(B.view().slice(weft::all, j), X.view().slice(weft::all, j));
  };
  judge({[space] { space.fence(); }, 0, {{"weft", together, check}, {"in_turn", in_turn}}});
}

template <class Space>
void add_one_call(const std::string& group, Space space, int shrink) {
  for (const NamedSystem& system : systems(shrink)) {
    add_contest(group + "/solve", system.name,
                [=](const Judge& judge) { stage_choice(space, system.make(), judge); });
    add_contest(group + "/columns", system.name,
                [=](const Judge& judge) { stage_columns(space, system.make(), judge); });
  }
}

const Registration add_solver([] {
#if WEFT_HAS_CUDA
  if (weft::Cuda::available()) add_one_call("cuda", weft::Cuda{}, 1);
#endif
  add_one_call("host", Host{}, 2);
});

}  // namespace
}  // namespace bench
