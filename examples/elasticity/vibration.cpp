// The lowest vibration modes of the steel cantilever, by LOBPCG with multigrid. The picture has a
// row for each mode, and in it the displaced nodes from the side and from above.
//
//   vibration [--cells N] [--modes N] [--output FILE.png] [--space serial|openmp|cuda]
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numbers>
#include <stdexcept>
#include <string>

#include <weft/weft.hpp>

#include "../common/options.hpp"
#include "../common/png.hpp"
#include "beam.hpp"

namespace elasticity {

/// Nodes go from blue to red with their displacement, whose largest is drawn as 0.8 m.
example::Picture draw(const Mesh& mesh, const weft::DenseMatrix<double, weft::Serial>& modes) {
  constexpr int pixels_per_metre = 40;
  constexpr std::int64_t width = (length + 2) * pixels_per_metre, height = 3 * pixels_per_metre;
  example::Picture picture(weft::Serial{}, {modes.cols() * height, 2 * width, 3});
  weft::fill(picture, 255);
  for (std::int64_t mode = 0; mode < modes.cols(); ++mode) {
    const double largest = weft::norm_inf(modes.view().slice(weft::all, mode));
    for (std::int64_t node = 0; node < mesh.coordinates.rows(); ++node) {
      const auto moved = [&](int axis) { return modes(3 * node + axis, mode) / largest; };
      const auto pixel = [&](int axis) {
        return std::lround((mesh.coordinates(node, axis) + 0.8 * moved(axis) + 1) *
                           pixels_per_metre);
      };
      const auto red =
          static_cast<std::uint8_t>(255 * std::min(std::hypot(moved(0), moved(1), moved(2)), 1.0));
      for (const int panel : {0, 1}) {
        const auto dot =
            picture.view().slice(weft::Slice{(mode + 1) * height - pixel(2 - panel), 2},
                                 weft::Slice{panel * width + pixel(0), 2}, weft::all);
        weft::fill(dot.slice(weft::all, weft::all, 0), red);
        weft::fill(dot.slice(weft::all, weft::all, 1), 0);
        weft::fill(dot.slice(weft::all, weft::all, 2), static_cast<std::uint8_t>(255 - red));
      }
    }
  }
  return picture;
}

template <class Space>
void vibrate(Space space, int cells, int count, const std::string& output) {
  const Mesh mesh = beam(cells);
  const weft::Assembler assembler(mesh.coordinates.size(), weft::copy_to(space, mesh.unknowns));
  const auto assemble = [&](const weft::DenseMatrix<double, weft::Serial>& element) {
    return assembler.assemble(weft::copy_to(space, for_each_element(mesh, element)));
  };
  const auto K = assemble(stiffness(steel, 1.0 / cells));
  const auto M = weft::drop_small(assemble(mass(steel, 1.0 / cells)));

  weft::DenseMatrix<double, Space> modes(space, {K.rows(), count});
  const weft::EigenResult found =
      weft::lobpcg(K, M, modes, weft::Multigrid(K, weft::rigid_body_modes(mesh.coordinates)));
  if (!found.converged()) throw std::runtime_error("lobpcg: " + std::string(found.message));

  // Euler and Bernoulli's first mode, with I / A = 1/12.
  const double theory = 3.516 / (length * length) * std::sqrt(steel.young / steel.density / 12);
  std::printf("%lld unknowns on %s: after %lld iterations the frequencies in Hz are",
              static_cast<long long>(K.rows()), Space::name,
              static_cast<long long>(found.iterations));
  for (const double value : found.values)
    std::printf(" %.2f", std::sqrt(value) / (2 * std::numbers::pi));
  std::printf(", and the first in beam theory %.2f\n", theory / (2 * std::numbers::pi));
  example::write_png(output, draw(mesh, weft::copy_to(weft::Serial{}, modes)));
}

}  // namespace elasticity

int main(int argc, char** argv) {
  return example::guarded("vibration", [&] {
    const example::Options options(
        argc, argv,
        {{"--cells", "8"}, {"--modes", "8"}, {"--output", "modes.png"}, {"--space", ""}});
    const int cells = options.integer("--cells", 1, 48), count = options.integer("--modes", 1, 64);
    example::check_output(options.text("--output"));
    example::on_space(options.text("--space"), [&](auto space) {
      elasticity::vibrate(space, cells, count, options.text("--output"));
    });
  });
}
