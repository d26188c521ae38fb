// Kokkos Kernels' product on Kokkos::Serial, the one space that Debian builds.
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <Kokkos_Core.hpp>

#include "support/compare.hpp"
#include "tuned/host_peers.hpp"

namespace bench {
namespace {

using Device = Kokkos::Device<Kokkos::Serial, Kokkos::HostSpace>;
template <class T>
using View = Kokkos::View<T*, Kokkos::LayoutLeft, Device, Kokkos::MemoryUnmanaged>;

template <class T>
std::function<void()> prepare_kokkos(const HostProduct<T>& p) {
  static const Kokkos::ScopeGuard runtime;
  const int entries = p.offsets[p.rows];
  const KokkosSparse::CrsMatrix<T, int, Device, Kokkos::MemoryUnmanaged, int> A(
      "A", p.rows, p.cols, entries, View<T>(p.values, entries), View<int>(p.offsets, p.rows + 1),
      View<int>(p.columns, entries));
  return [=] {
    KokkosSparse::spmv("N", T{1}, A, View<const T>(p.x, p.cols), T{0}, View<T>(p.y, p.rows));
  };
}

const Registration add_peer_kokkos_kernels([] {
  host_peers().push_back({.name = "kokkos_kernels",
                          .tunes = false,
                          .threaded = false,
                          .prepare = {prepare_kokkos<float>, prepare_kokkos<double>}});
});

}  // namespace
}  // namespace bench
