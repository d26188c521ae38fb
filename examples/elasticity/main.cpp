// A steel cantilever of 10 x 1 x 1 m under its own weight. It is assembled from hexahedra, and
// solved by CG with multigrid, which takes the rigid body modes from the nodes' coordinates.
//
//   elasticity [--cells N] [--space serial|openmp|cuda]
#include <cmath>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <string>

#include <weft/weft.hpp>

#include "../common/options.hpp"
#include "beam.hpp"

namespace elasticity {

constexpr double gravity = 9.81;

template <class Space>
void run(Space space, int cells) {
  const Mesh mesh = beam(cells);
  const auto elements = mesh.unknowns.rows();
  const double edge = 1.0 / cells;
  const auto matrices = for_each_element(mesh, stiffness(steel, edge));
  weft::DenseMatrix<double, weft::Serial> loads(weft::Serial{}, {elements, element_unknowns});
  for (int e = 0; e < elements; ++e) {
    for (int corner = 0; corner < corners; ++corner)
      loads(e, 3 * corner + 2) = -steel.density * gravity * edge * edge * edge / corners;
  }

  const weft::Assembler assembler(mesh.coordinates.size(), weft::copy_to(space, mesh.unknowns));
  const auto A = assembler.assemble(weft::copy_to(space, matrices));
  const auto b = assembler.assemble_vector(weft::copy_to(space, loads));
  weft::Multigrid M(A, weft::rigid_body_modes(mesh.coordinates));
  auto u = weft::zeros_like(b);
  const weft::SolveResult result = weft::cg(A, b, u, M, {.rtol = 1e-6});
  if (!result.converged()) throw std::runtime_error("cg: " + std::string(result.message));

  // Euler and Bernoulli's q L^4 / (8 E I), with I = 1/12.
  const double theory = 1.5 * steel.density * gravity * std::pow(length, 4) / steel.young;
  std::cout << M.describe() << '\n';
  std::printf(
      "%lld unknowns on %s: after %lld iterations the tip sags %.2f mm, and in beam theory %.2f\n",
      static_cast<long long>(A.rows()), Space::name, static_cast<long long>(result.iterations),
      1e3 * weft::norm_inf(u), 1e3 * theory);
}

}  // namespace elasticity

int main(int argc, char** argv) {
  return example::guarded("elasticity", [&] {
    const example::Options options(argc, argv, {{"--cells", "12"}, {"--space", ""}});
    const int cells = options.integer("--cells", 1, 48);
    example::on_space(options.text("--space"), [&](auto space) { elasticity::run(space, cells); });
  });
}
