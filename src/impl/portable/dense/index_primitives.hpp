// Radix sort and prefix sum on a portable space.
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include <weft/dense/detail/fold_templates.hpp>
#include <weft/dense/vector.hpp>
#include <weft/impl/portable/primitives/backend.hpp>
#include <weft/primitives/index_primitives.hpp>

namespace weft::detail {

template <PortableSpace Space, std::unsigned_integral Count>
struct PrefixSum<Space, Count> {
  static void inclusive(Space space, std::int64_t n, const Count* in, Count* out) {
    scan(true, space, n, in, out);
  }
  static void exclusive(Space space, std::int64_t n, const Count* in, Count* out) {
    scan(false, space, n, in, out);
  }

 private:
  static void scan(bool inclusive, Space space, std::int64_t n, const Count* in, Count* out) {
    generic_scan("scan", inclusive, VectorView(space, in, n), Sum<Count>{},
                 VectorView(space, out, n));
  }
};

namespace portable {

/// One pass of a radix sort. A thread takes a run of keys twice: first to count its digits, and
/// then, once a scan has turned the counts into positions, to scatter it.
template <class Key, class Payload>
struct SortDigit {
  // The table of counts is an eighth as long as the keys.
  static constexpr int most_bits = 6;
  static constexpr std::int64_t run_length = 512;

  std::int64_t n;
  int shift;
  int bits;
  std::uint64_t* table;  // by digit, and then by run
  const Key* keys;
  const Payload* payloads;
  Key* moved_keys = nullptr;
  Payload* moved_payloads = nullptr;

  WEFT_HOST_DEVICE void operator()(std::int64_t run) const {
    const std::int64_t runs = div_up(n, run_length);
    for (std::int64_t i = run * run_length; i < min(n, (run + 1) * run_length); ++i) {
      const auto digit = static_cast<std::int64_t>(keys[i] >> shift & ((1U << bits) - 1));
      const std::uint64_t place = table[digit * runs + run]++;
      if (moved_keys != nullptr) moved_keys[place] = keys[i];
      if (moved_payloads != nullptr) moved_payloads[place] = payloads[i];
    }
  }
};

}  // namespace portable

template <PortableSpace Space, std::unsigned_integral Key, std::unsigned_integral Payload>
struct RadixSort<Space, Key, Payload> {
  static void sort(Space space, std::int64_t n, Key* keys, Payload* payloads, int bits) {
    using Digit = portable::SortDigit<Key, Payload>;
    if (n < 2) return;
    const std::int64_t runs = div_up(n, Digit::run_length);
    const Buffer<std::uint64_t, Space> table("sort", space, runs << Digit::most_bits);
    const Buffer<Key, Space> spare_keys("sort", space, n);
    const Buffer<Payload, Space> spare_payloads("sort", space, payloads != nullptr ? n : 0);
    std::pair from{keys, payloads};
    std::pair to{spare_keys.data(), spare_payloads.data()};
    for (int shift = 0; shift < bits; shift += Digit::most_bits, std::swap(from, to)) {
      Digit digit{n,          shift,      min(bits - shift, Digit::most_bits), table.data(),
                  from.first, from.second};
      RegionOps<Space>::zero(space, region(table.data(), table.size()));
      Backend<Space>::for_each("sort", space, runs, digit);
      PrefixSum<Space, std::uint64_t>::exclusive(space, table.size(), table.data(), table.data());
      digit.moved_keys = to.first;
      digit.moved_payloads = to.second;
      Backend<Space>::for_each("sort", space, runs, digit);
    }
    move(space, n, from.first, from.second, keys, payloads);
  }

  static void sort_into(Space space, std::int64_t n, const Key* keys, const Payload* payloads,
                        Key* sorted_keys, Payload* sorted_payloads, int bits) {
    move(space, n, keys, payloads, sorted_keys, sorted_payloads);
    sort(space, n, sorted_keys, sorted_payloads, bits);
  }

 private:
  static void move(Space space, std::int64_t n, const Key* keys, const Payload* payloads,
                   Key* to_keys, Payload* to_payloads) {
    RegionOps<Space>::copy(space, region(keys, n), region(to_keys, n));
    if (payloads != nullptr)
      RegionOps<Space>::copy(space, region(payloads, n), region(to_payloads, n));
  }
};

}  // namespace weft::detail
