// A Jacobi-CG iteration on a mesh whose nodes are in a random order, with and without `reorder`,
// against one on the mesh in its own order.
#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "support/compare.hpp"
#include "support/gpu.hpp"
#include "support/pdes.hpp"

namespace bench {
namespace {

void stage_reorder(const System& system, const Judge& judge) {
  constexpr std::int64_t few = 10, steps = 400;
  const weft::Cuda gpu;
  std::vector<int> shuffled(static_cast<std::size_t>(system.A.rows()));
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::ranges::shuffle(shuffled, std::mt19937(1));
  const auto own = weft::copy_to(gpu, system.A);
  const auto order = weft::copy_to(gpu, weft::view_of(shuffled));
  const auto own_tuned = weft::tune(own), random = weft::tune(weft::permute(own, order));
  const weft::Jacobi own_M(own), random_M(random);
  const auto b = weft::copy_to(gpu, system.b);
  auto x = weft::zeros_like(b), r = weft::zeros_like(b);

  const auto contender = [&](const char* name, const auto& A, const auto& M, bool reorder) {
    const auto solve = [&, reorder](std::int64_t iterations) {
      weft::set_zero(x);
      weft::cg(A, b, x, M, {.max_iterations = iterations, .reorder = reorder});
    };
    const auto check = [&, solve] {
      solve(100'000);
      require_near(weft::residual(A, x, b, r), 0, 1.01e-8 * weft::norm2(b));
    };
    return Contender{.name = name,
                     .run = [solve] { solve(few + steps); },
                     .check = check,
                     .is_peer = &A == &own_tuned,
                     .lead_in = [solve] { solve(few); }};
  };
  judge({.fence = fence_gpu,
         .bytes = 0,
         .contenders = {contender("weft", random, random_M, true),
                        contender("own_order", own_tuned, own_M, false),
                        contender("random_order", random, random_M, false)},
         .steps = steps});
}

const Registration add_cuda_reorder([] {
  if (!weft::Cuda::available()) return;
  for (const NamedSystem& system : systems(1)) {
    if (system.name != "tet_laplace") continue;
    add_contest("cuda/reorder", system.name,
                [system](const Judge& judge) { stage_reorder(system.make(), judge); });
  }
});

}  // namespace
}  // namespace bench
