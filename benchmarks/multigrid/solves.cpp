// Whole solves to 1e-8 by multigrid, and their parts, beside the same method with Jacobi.
#include <string>

#include "support/compare.hpp"
#include "support/pdes.hpp"

namespace bench {
namespace {

template <class Space>
void stage_multigrid(Space space, const System& system, const Judge& judge) {
  const auto A = weft::copy_to(space, system.A);
  const auto b = weft::copy_to(space, system.b);
  const auto coordinates = weft::copy_to(space, system.coordinates);
  auto x = weft::zeros_like(b), r = weft::zeros_like(b);
  const auto set_up = [&] {
    return coordinates.size() > 0 ? weft::Multigrid(A, weft::rigid_body_modes(coordinates))
                                  : weft::Multigrid(A);
  };
  const auto solve = [&](const auto& matrix, auto&& M) {
    weft::set_zero(x);
    return system.is_symmetric ? weft::cg(matrix, b, x, M) : weft::bicgstab(matrix, b, x, M);
  };
  const auto solver = [&](const char* name, bool is_peer, const std::function<void()>& run) {
    const auto check = [&, run] {
      run();
      require_near(weft::residual(A, x, b, r), 0, 1.01e-8 * weft::norm2(b));
    };
    return Contender{.name = name, .run = run, .check = check, .is_peer = is_peer};
  };

  auto M = set_up();
  const auto described = M.describe();
  const auto csr_bytes = static_cast<double>(12 * A.entries() + 4 * A.rows());
  judge({.fence = [space] { space.fence(); },
         .bytes = 0,
         .contenders = {solver("weft", false, [&] { solve(A, set_up()); }),
                        solver("solve", false, [&] { solve(A, M); }),
                        {.name = "set_up", .run = set_up, .is_peer = false},
                        {.name = "update_values",
                         .run = [&] { M.update_values(A); },
                         .is_peer = false},
                        solver("jacobi", true, [&] { solve(weft::tune(A), weft::Jacobi(A)); })},
         .figures = {{"steps", static_cast<double>(solve(A, M).iterations)},
                     {"complexity", described.operator_complexity},
                     {"memory", static_cast<double>(described.bytes) / csr_bytes}}});
}

template <class Space>
void add_solves(const std::string& group, Space space, int shrink) {
  for (const NamedSystem& system : systems(shrink))
    add_contest(group, system.name,
                [=](const Judge& judge) { stage_multigrid(space, system.make(), judge); });
}

const Registration add_multigrid([] {
#if WEFT_HAS_CUDA
  if (weft::Cuda::available()) add_solves("cuda/multigrid", weft::Cuda{}, 1);
#endif
  add_solves("host/multigrid", Host{}, 2);
});

}  // namespace
}  // namespace bench
