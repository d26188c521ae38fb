// Prints a hash of the bits of each kind of result, to compare two machines or compilers. The
// inputs are made from integers, so that they are the same everywhere.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <weft/weft.hpp>

namespace {

using Space = weft::Serial;

constexpr int side = 48, n = side * side;

/// Draws numbers from 1 to 2 with all their bits in use.
template <class T>
class Draw {
 public:
  T operator()() {
    if constexpr (std::is_floating_point_v<T>) {
      return real();
    } else {
      const auto first = real();
      return {first, real() / 8};
    }
  }
  weft::RealOf<T> real() {
    return static_cast<weft::RealOf<T>>(static_cast<double>(engine_() >> 12 | 1ULL << 52) / 0x1p52);
  }
  void fill(std::span<T> values) {
    for (T& value : values) value = (*this)();
  }

 private:
  std::mt19937_64 engine_{1};
};

template <class T>
void print(std::string_view type, std::string_view what, const T* values, std::int64_t count) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const std::byte byte : std::as_bytes(std::span(values, static_cast<std::size_t>(count))))
    hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  std::cout << type << ", " << what << ": " << std::hex << hash << '\n';
}

/// Diffusion on a square, with a random conductivity for each link and a grounded first node.
template <class T>
auto diffusion(Draw<T>& draw) {
  std::vector<int> rows{0}, cols{0};
  std::vector<T> values{T{1}};
  for (int i = 0; i < n; ++i) {
    for (const int j : {i % side + 1 < side ? i + 1 : n, i + side}) {
      if (j >= n) continue;
      const T link{draw.real()};
      rows.insert(rows.end(), {i, j, i, j});
      cols.insert(cols.end(), {i, j, j, i});
      values.insert(values.end(), {link, link, -link, -link});
    }
  }
  return weft::csr_from_triplets(n, n, weft::view_of(rows), weft::view_of(cols),
                                 weft::view_of(values));
}

template <class T>
void print_all(std::string_view type) {
  Draw<T> draw;
  const auto A = diffusion(draw);
  weft::Vector<T, Space> b(Space{}, n), x(Space{}, n);
  draw.fill({b.data(), n});

  weft::spmv(A, b, x);
  print(type, "spmv", x.data(), n);
  weft::spmv(weft::tune(A), b, x);
  print(type, "tuned spmv", x.data(), n);
  const std::vector<T> sums{weft::dot(b, x), weft::sum(x), T{weft::norm2(x)}, T{weft::norm1(x)}};
  print(type, "reductions", sums.data(), std::ssize(sums));
  const auto square = weft::spgemm(A, A);
  print(type, "spgemm", square.values().data(), square.values().size());

  for (const char* choice : {"solver=cg precond=amg", "solver=gmres precond=ilu",
                             "solver=bicgstab precond=sgs", "solver=minres precond=chebyshev"}) {
    weft::set_zero(x);
    weft::solve(A, b, x, std::string(choice) + " max-iters=20");
    print(type, choice, x.data(), n);
  }

  weft::DenseMatrix<T, Space> modes(Space{}, {n, 3});
  weft::eigs(A, modes, {.max_iterations = 5});
  print(type, "eigs", modes.data(), modes.size());

  weft::Array<T, 3, Space> systems(Space{}, {37, 6, 6});
  weft::DenseMatrix<T, Space> sides(Space{}, {37, 6}), solutions(Space{}, {37, 6});
  weft::Vector<std::int32_t, Space> statuses(Space{}, 37);
  draw.fill({systems.data(), static_cast<std::size_t>(systems.size())});
  draw.fill({sides.data(), static_cast<std::size_t>(sides.size())});
  weft::batched_solve(systems, sides, solutions, statuses);
  print(type, "batched_solve", solutions.data(), solutions.size());
}

}  // namespace

int main() try {
  print_all<float>("float");
  print_all<double>("double");
  print_all<weft::Complex<double>>("complex");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
