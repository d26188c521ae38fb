// Seven linear systems from PDEs, for whole solves. docs/performance.md describes them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/families.hpp"

namespace bench {

struct System {
  HostMatrix A;
  weft::Vector<double, Host> b;
  bool is_symmetric = true;
  weft::DenseMatrix<double, Host> coordinates = {};  // of the nodes, for elasticity
};

struct NamedSystem {
  std::string name;
  std::function<System()> make;
};

/// They have 1 to 8 million unknowns. `shrink` divides each edge.
std::vector<NamedSystem> systems(int shrink);

}  // namespace bench
