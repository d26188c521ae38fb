// The heat equation u' = div(k grad u) on the unit square, by finite elements and Crank-Nicolson.
// The conductivity k changes in time, so each step assembles new values on the same pattern. All
// the data stay on the space, which is one template argument.
//
//   heat [--cells N] [--steps N] [--space serial|openmp|cuda]
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numbers>
#include <stdexcept>
#include <string>

#include <weft/weft.hpp>

#include "../common/options.hpp"
#include "mesh.hpp"

namespace heat {

constexpr double pi = std::numbers::pi;
constexpr double duration = 0.05;

double conductivity(double time) { return 1 + 20 * time; }

/// The slowest mode keeps its shape, and decays with the integral of k.
double exact_amplitude(double time) { return std::exp(-2 * pi * pi * (time + 10 * time * time)); }

/// Each triangle gives nine triplets.
template <class Space>
weft::Assembler<Space> study(Space space, Mesh mesh) {
  weft::Vector<int, Space> rows(space, 9 * mesh.triangles()), cols(space, rows.size());
  const auto row = rows.view(), col = cols.view();
  weft::for_each(space, rows.size(), [=] WEFT_HOST_DEVICE(std::int64_t k) {
    row[k] = mesh.unknown_at(mesh.corner(k / 9, static_cast<int>(k % 9 / 3)));
    col[k] = mesh.unknown_at(mesh.corner(k / 9, static_cast<int>(k % 3)));
  });
  return {mesh.unknowns(), mesh.unknowns(), rows, cols};
}

/// The triplets' values for mass + weight * stiffness.
template <class Space>
void integrate(Mesh mesh, double weight, weft::VectorView<double, Space> values) {
  weft::for_each(values.space(), values.size(), [=] WEFT_HOST_DEVICE(std::int64_t k) {
    const auto i = static_cast<int>(k % 9 / 3), j = static_cast<int>(k % 3);
    values[k] = mesh.mass(i, j) + weight * mesh.stiffness(k / 9, i, j);
  });
}

template <class Space>
weft::Vector<double, Space> slowest_mode(Space space, Mesh mesh) {
  weft::Vector<double, Space> mode(space, mesh.unknowns());
  const auto u = mode.view();
  weft::for_each(space, u.size(), [=] WEFT_HOST_DEVICE(std::int64_t i) {
    const Node node = mesh.node_of(static_cast<int>(i));
    u[i] = std::sin(pi * node.x * mesh.spacing()) * std::sin(pi * node.y * mesh.spacing());
  });
  return mode;
}

template <class Space>
void run(Space space, Mesh mesh, int steps) {
  const auto assembler = study(space, mesh);
  weft::Vector<double, Space> values(space, assembler.triplets());
  integrate(mesh, 0, values.view());
  auto A = assembler.assemble(values);
  const auto mass = weft::tune(A);
  auto tuned = weft::tune(A);
  weft::Jacobi M(A);
  weft::CgSolver<double, Space> solver;

  auto u = slowest_mode(space, mesh);
  auto halfway = weft::copy_to(space, u);
  weft::Vector<double, Space> b(space, u.size());
  const double dt = duration / steps;
  std::int64_t iterations = 0;
  for (int step = 0; step < steps; ++step) {
    integrate(mesh, dt / 2 * conductivity((step + 0.5) * dt), values.view());
    assembler.assemble(values, A);
    tuned.update_values(A);
    M.update_values(A);

    // Half a step of backward Euler, from the last one's result, and then as far again.
    weft::spmv(mass, u, b);
    const auto result = solver.solve(tuned, b, halfway, M, {.rtol = 1e-10});
    if (!result.converged())
      throw std::runtime_error(std::string("cg: ") + to_string(result.status));
    weft::axpby(2, halfway, -1, u);
    iterations += result.iterations;
  }

  weft::axpy(-exact_amplitude(duration), slowest_mode(space, mesh), u);
  std::printf("%d unknowns on %s: %d steps took %lld iterations, with a largest error of %.3e\n",
              mesh.unknowns(), Space::name, steps, static_cast<long long>(iterations),
              weft::norm_inf(u));
}

}  // namespace heat

int main(int argc, char** argv) {
  return example::guarded("heat", [&] {
    const example::Options options(argc, argv,
                                   {{"--cells", "256"}, {"--steps", "50"}, {"--space", ""}});
    const heat::Mesh mesh{options.integer("--cells", 2, 8192)};
    const int steps = options.integer("--steps", 1, 1'000'000);
    example::on_space(options.text("--space"), [&](auto space) { heat::run(space, mesh, steps); });
  });
}
