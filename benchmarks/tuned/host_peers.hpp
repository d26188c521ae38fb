// Other libraries' CSR products on the CPU. Each is in a file of its own, built where it is found.
#pragma once

#include <functional>
#include <string>
#include <tuple>
#include <vector>

namespace bench {

/// y = A x
template <class T>
struct HostProduct {
  int threads;
  int rows;
  int cols;
  int* offsets;
  int* columns;
  T* values;
  const T* x;
  T* y;
};

/// Does all the set-up, and returns what runs the product once.
template <class T>
using Prepare = std::function<void()> (*)(const HostProduct<T>&);

struct HostPeer {
  std::string name;
  bool tunes;  // it then meets `tune`'s product, and otherwise plain CSR's
  bool threaded;
  std::tuple<Prepare<float>, Prepare<double>> prepare;
};

inline std::vector<HostPeer>& host_peers() {
  static std::vector<HostPeer> peers;
  return peers;
}

}  // namespace bench
