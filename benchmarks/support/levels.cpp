#include "support/levels.hpp"

#include <utility>

namespace bench {

HostMatrix prolongator(const HostMatrix& A, int width) {
  const auto roots = weft::maximal_independent_set(A, 2);
  weft::Vector<int, Host> aggregates(Host{}, A.rows());
  weft::fill(aggregates, -1);
  for (int k = 0; k < roots.size(); ++k) aggregates[roots[k]] = k;
  for (int ring = 0; ring < 2; ++ring) {
    const auto inner = weft::copy_to(Host{}, aggregates);
    weft::for_each(Host{}, A.rows(), [&](std::int64_t row) {
      for (int k = A.offsets()[row]; k < A.offsets()[row + 1] && aggregates[row] < 0; ++k)
        aggregates[row] = inner[A.columns()[k]];
    });
  }
  weft::Vector<int, Host> rows(Host{}, A.rows() * width), columns(Host{}, rows.size());
  weft::for_each(Host{}, rows.size(), [&](std::int64_t k) {
    rows[k] = static_cast<int>(k / width);
    columns[k] = aggregates[k / width] * width + static_cast<int>(k % width);
  });
  return weft::spgemm(A, weft::csr_from_triplets(A.rows(), roots.size() * width, rows, columns,
                                                 random_vector<double>(rows.size(), 1)));
}

std::vector<Family> level_families() {
  const std::vector<Family> fine = product_families(1);
  std::vector<Family> levels;
  for (const auto& [source, width] : {std::pair{fine[0], 1}, {fine[3], 1}, {fine[2], 6}}) {
    const auto add = [&](const char* name, auto make) {
      levels.push_back({source.name + name, [=, make_fine = source.make, modes = width] {
                          const HostMatrix A = make_fine();
                          return make(A, prolongator(A, modes));
                        }});
    };
    add("_P", [](const HostMatrix& /*A*/, HostMatrix P) { return P; });
    add("_R", [](const HostMatrix& /*A*/, const HostMatrix& P) { return weft::transpose(P); });
    add("_RAP",
        [](const HostMatrix& A, const HostMatrix& P) { return weft::galerkin_product(A, P); });
  }
  return levels;
}

}  // namespace bench
