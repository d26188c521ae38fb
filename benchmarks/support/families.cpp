#include "support/families.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <random>
#include <utility>

namespace bench {
namespace {

using Columns = std::vector<int>;

/// `draw(row, columns)` appends a row's columns, in any order and with repeats.
template <class Draw>
HostMatrix build(int rows, int cols, Draw draw) {
  // Threads take batches of rows in a scattered order, since the long rows may lie together.
  constexpr int batch_rows = 64;
  constexpr std::int64_t scatter = 1'000'003;
  const int batches = weft::div_up(rows, batch_rows);
  std::vector<Columns> drawn(batches);
  weft::Vector<int, Host> offsets(Host{}, rows + 1);
  weft::for_each(Host{}, batches, [&](std::int64_t turn) {
    const auto batch = static_cast<int>(turn * scatter % batches);
    Columns& columns = drawn[batch];
    for (int row = batch * batch_rows; row < std::min(rows, (batch + 1) * batch_rows); ++row) {
      const auto before = std::ssize(columns);
      draw(row, columns);
      std::sort(columns.begin() + before, columns.end());
      columns.erase(std::unique(columns.begin() + before, columns.end()), columns.end());
      offsets[row + 1] = static_cast<int>(std::ssize(columns) - before);
    }
  });
  std::inclusive_scan(offsets.begin(), offsets.end(), offsets.begin());

  weft::Vector<int, Host> columns(Host{}, offsets[rows], weft::uninitialized);
  weft::for_each(Host{}, batches, [&](std::int64_t batch) {
    std::ranges::copy(drawn[batch], columns.begin() + offsets[batch * batch_rows]);
  });
  auto values = random_vector<double>(columns.size(), 0);
  return {rows, cols, std::move(offsets), std::move(columns), std::move(values)};
}

struct Lattice {
  int side;
  int points =
      27;  // 7 joins a node to its faces' neighbours, and 27 to its edges' and corners' too
  int unknowns = 1;
  /// The share of links that are cut. With any, nodes are also shuffled within runs of 4096, like
  /// those of an unstructured mesh in an order that keeps some locality.
  double cut = 0;
};

HostMatrix lattice(Lattice shape) {
  const int side = shape.side;
  const int nodes = side * side * side;
  std::vector<int> site_of(nodes);
  std::vector<int> node_at(nodes);
  std::iota(site_of.begin(), site_of.end(), 0);
  std::mt19937 engine(1);
  for (int first = 0; shape.cut > 0 && first < nodes; first += 4096) {
    std::shuffle(site_of.begin() + first, site_of.begin() + std::min(nodes, first + 4096), engine);
  }
  for (int node = 0; node < nodes; ++node) node_at[site_of[node]] = node;

  const int n = nodes * shape.unknowns;
  return build(n, n, [&](int row, Columns& columns) {
    const int site = site_of[row / shape.unknowns];
    for (int link = 0; link < 27; ++link) {
      int other = 0;
      int moves = 0;
      bool inside = true;
      for (int digit = 1, pitch = 1; digit < 27; digit *= 3, pitch *= side) {
        const int move = link / digit % 3 - 1;
        const int coordinate = site / pitch % side + move;
        inside = inside && coordinate >= 0 && coordinate < side;
        other += coordinate * pitch;
        moves += std::abs(move);
      }
      if (!inside || (shape.points == 7 && moves > 1)) continue;
      if (moves > 0 && random_fraction(std::min(site, other), std::max(site, other)) < shape.cut)
        continue;
      for (int u = 0; u < shape.unknowns; ++u)
        columns.push_back(node_at[other] * shape.unknowns + u);
    }
  });
}

/// R-MAT with Graph500's probabilities: 2^scale vertices, and `degree` edges to each on average.
HostMatrix rmat(int scale, double degree = 16) {
  const int n = 1 << scale;
  constexpr double a = 0.57, b = 0.19, c = 0.19, d = 0.05;
  return build(n, n, [=](int row, Columns& columns) {
    const int lower_halves = std::popcount(static_cast<unsigned>(row));
    const double share = std::pow(a + b, scale - lower_halves) * std::pow(c + d, lower_halves);
    const auto edges = static_cast<std::int64_t>(degree * n * share + random_fraction(row, -1));
    for (std::int64_t edge = 0; edge < edges; ++edge) {
      int column = 0;
      for (int level = 0; level < scale; ++level) {
        const double right = (row & (1 << level)) != 0 ? d / (c + d) : b / (a + b);
        if (random_fraction(row, edge * scale + level) < right) column += 1 << level;
      }
      columns.push_back(column);
    }
  });
}

/// Short rows near the diagonal, twenty supply rails that each reach a tenth of the nodes, and a
/// ground column.
HostMatrix circuit(int n) {
  constexpr int ground = 7;
  return build(n, n, [=](int row, Columns& columns) {
    const bool is_rail = row % (n / 20) == ground;
    const std::int64_t wires = is_rail ? n / 10 : 1 + random_below(8, row, -1);
    for (std::int64_t wire = 0; wire < wires; ++wire) {
      const bool is_far = is_rail || random_fraction(row, 2 * wire) < 0.1;
      const int near = std::clamp(row - 1000 + random_below(2001, row, 2 * wire + 1), 0, n - 1);
      columns.push_back(is_far ? random_below(n, row, 2 * wire + 1) : near);
    }
    columns.push_back(row);
    if (row % 3 == 0) columns.push_back(int{ground});
  });
}

HostMatrix uniform(int n) {
  return build(n, n, [=](int row, Columns& columns) {
    for (int k = 0; k < 20; ++k) columns.push_back(random_below(n, row, k));
  });
}

/// A linear programme: few rows, of 20 to 20,000 entries in runs of eight columns.
HostMatrix wide_lp(int rows) {
  constexpr int cols = 1'200'000;
  constexpr int run = 8;
  return build(rows, cols, [](int row, Columns& columns) {
    const double length = 20 + 20'000 * std::pow(random_fraction(row, -1), 3);
    for (int r = 0; r * run < length; ++r) {
      const int first = random_below(cols - run, row, r);
      for (int column = first; column < first + run; ++column) columns.push_back(column);
    }
  });
}

}  // namespace

std::vector<Family> families(double share) {
  const auto count = [=](int full) { return static_cast<int>(std::lround(full * share)); };
  const auto side = [=](int full) {
    return static_cast<int>(std::lround(full * std::cbrt(share)));
  };
  return {
      {"stencil7", [=] { return lattice({.side = side(200), .points = 7}); }},
      {"stencil27", [=] { return lattice({.side = side(128)}); }},
      {"fem3dof", [=] { return lattice({.side = side(72), .unknowns = 3, .cut = 0.3}); }},
      {"mesh", [=] { return lattice({.side = side(150), .cut = 0.45}); }},
      {"road", [=] { return lattice({.side = side(230), .points = 7, .cut = 0.7}); }},
      {"rmat", [=] { return rmat(std::ilogb(count(1 << 22))); }},
      {"circuit", [=] { return circuit(count(5'000'000)); }},
      {"random", [=] { return uniform(count(2'000'000)); }},
      {"wide_lp", [=] { return wide_lp(count(8000)); }},
      {"small_mesh", [] { return lattice({.side = 32, .cut = 0.3}); }},
  };
}

std::vector<Family> product_families(int shrink) {
  const auto grid = [=](Lattice shape) {
    shape.side /= shrink;
    return [=] { return lattice(shape); };
  };
  return {
      {"stencil7", grid({.side = 160, .points = 7})},
      {"stencil27", grid({.side = 80})},
      {"fem3dof", grid({.side = 36, .unknowns = 3, .cut = 0.3})},
      {"mesh", grid({.side = 100, .cut = 0.45})},
      {"road", grid({.side = 200, .points = 7, .cut = 0.7})},
      {"rmat", [=] { return rmat(16 - 3 * std::ilogb(shrink), 12); }},
  };
}

std::vector<Family> block_families() {
  std::vector<Family> meshes;
  for (const Lattice shape :
       {Lattice{94, 27, 2, 0.3}, {72, 27, 3, 0.3}, {59, 27, 4, 0.3}, {51, 27, 5, 0.3}}) {
    meshes.push_back(
        {"fem" + std::to_string(shape.unknowns) + "dof", [=] { return lattice(shape); }});
  }
  return meshes;
}

}  // namespace bench
