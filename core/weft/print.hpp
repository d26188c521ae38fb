// `operator<<` for containers, abridged. It copies the printed elements to the host, and so waits.
// Numbers follow the stream's own settings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <type_traits>
#include <utility>

#include <weft/dense/array_ops.hpp>
#include <weft/dense/copy.hpp>
#include <weft/detail/search.hpp>
#include <weft/formats/registry.hpp>
#include <weft/sparse/detail/owned_csr.hpp>
#include <weft/sparse/spmv.hpp>

namespace weft {

namespace detail {

template <class T>
concept Printable = std::is_arithmetic_v<T> || Value<T>;

/// Calls `show(i)` for all of up to eight items, and otherwise for three at each end.
template <class Stream, class Show>
void print_ends(Stream& out, std::int64_t count, const char* separator, const Show& show) {
  for (std::int64_t i = 0; i < count; ++i) {
    if (i > 0) out << separator;
    if (count > 8 && i == 3) {
      out << "..." << separator;
      i = count - 3;
    }
    show(i);
  }
}

/// x[i], copied to the host. A byte becomes an `int`, so that it prints as a number.
template <class T, class Space>
auto shown(VectorView<T, Space> x, std::int64_t i) {
  const auto value = ScalarView<T, Space>(x.space(), x.data() + i * x.stride()).get();
  return static_cast<std::conditional_t<sizeof(T) == 1, int, std::remove_const_t<T>>>(value);
}

template <class Stream, class T, class Space>
void print(Stream& out, VectorView<T, Space> x, int /*depth*/ = 0) {
  out << '[';
  print_ends(out, x.size(), ", ", [&](std::int64_t i) { out << shown(x, i); });
  out << ']';
}

template <class Stream, class T, int Rank, class Space>
void print(Stream& out, ArrayView<T, Rank, Space> a, int depth = 0) {
  if constexpr (Rank == 1) {
    print(out, a.slice(all));
  } else {
    const std::string separator = ",\n" + std::string(static_cast<std::size_t>(depth) + 1, ' ');
    out << '[';
    print_ends(out, a.extent(0), separator.c_str(), [&](std::int64_t i) {
      [&]<int... Rest>(std::integer_sequence<int, Rest...>) {
        print(out, a.slice(i, (void(Rest), all)...), depth + 1);
      }(std::make_integer_sequence<int, Rank - 1>{});
    });
    out << ']';
  }
}

}  // namespace detail

template <class Traits, VectorLike X>
  requires detail::Printable<detail::ValueOf<X>>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const X& x) {
  detail::print(out, x.view());
  return out;
}

template <class Traits, ArrayLike A>
  requires detail::Printable<detail::ValueOf<A>>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const A& a) {
  detail::print(out, a.view());
  return out;
}

template <class Traits, ScalarLike S>
  requires detail::Printable<detail::ValueOf<S>>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const S& s) {
  out << detail::shown(VectorView(s.space(), s.data(), 1), 0);
  return out;
}

/// Prints the shape, and then the entries, abridged, one to a line. Any format but CSR is
/// converted first.
template <class Traits, MatrixLike Matrix>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const Matrix& A) {
  detail::with_csr(A, [&](auto csr) {
    out << csr.rows() << " x " << csr.cols() << " with " << csr.entries()
        << (csr.entries() == 1 ? " entry" : " entries");
    if (csr.entries() > 0) out << "\n  ";
    detail::print_ends(out, csr.entries(), "\n  ", [&](std::int64_t k) {
      const std::int64_t row = detail::partition_point(
          csr.rows(), [&](std::int64_t r) { return detail::shown(csr.offsets(), r + 1) > k; });
      out << '(' << row << ", " << detail::shown(csr.columns(), k) << ") "
          << detail::shown(csr.values(), k);
    });
  });
  return out;
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Format format) {
  return out << to_string(format);
}

}  // namespace weft
