// Radix sort and prefix sum for both host spaces. Each thread takes one part of the range, so
// Serial is the case of a single part.
#include <weft/primitives/index_primitives.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

#include <weft/primitives/backends.hpp>
#include <weft/space/detail/buffer.hpp>

namespace weft::detail {
namespace {

template <HostSpace Space>
class Parts {
 public:
  Parts(Space space, std::int64_t n)
      : space_(space),
        n_(n),
        count_(std::clamp<std::int64_t>(n / grain, 1, Backend<Space>::threads(space))) {}

  [[nodiscard]] std::int64_t count() const { return count_; }

  /// `body(part, begin, end)` for each part.
  template <class Body>
  void each(Body body) const {
    const std::int64_t size = div_up(n_, count_);
    Backend<Space>::for_each("parts", space_, count_, [&](std::int64_t part) {
      body(part, std::min(n_, part * size), std::min(n_, (part + 1) * size));
    });
  }

 private:
  static constexpr std::int64_t grain = 16384;
  Space space_;
  std::int64_t n_;
  std::int64_t count_;
};

template <bool Inclusive, class Space, class Count>
void prefix_sum(Space space, std::int64_t n, const Count* in, Count* out) {
  const Parts parts(space, n);
  const Buffer<Count, Space> storage("scan", space, parts.count());
  Count* before = storage.data();
  parts.each([&](std::int64_t part, std::int64_t begin, std::int64_t end) {
    const bool is_last = part + 1 == parts.count();
    before[part] = is_last ? 0 : std::accumulate(in + begin, in + end, Count{0});
  });
  std::exclusive_scan(before, before + parts.count(), before, Count{0});
  parts.each([&](std::int64_t part, std::int64_t begin, std::int64_t end) {
    Count sum = before[part];
    for (std::int64_t i = begin; i < end; ++i) {
      const Count previous = std::exchange(sum, sum + in[i]);
      out[i] = Inclusive ? sum : previous;
    }
  });
}

}  // namespace

template <class Space, std::unsigned_integral Key, std::unsigned_integral Payload>
void RadixSort<Space, Key, Payload>::sort(Space space, std::int64_t n, Key* keys, Payload* payloads,
                                          int bits) {
  if (n < 2) return;
  // 256 streams of writes still fit the first-level cache.
  constexpr int digit_bits = 8;
  using Histogram = std::array<std::int64_t, 1 << digit_bits>;
  const Parts parts(space, n);
  const Buffer<Histogram, Space> histograms("sort", space, parts.count());
  const Buffer<Key, Space> spare_keys("sort", space, n);
  const Buffer<Payload, Space> spare_payloads("sort", space, payloads != nullptr ? n : 0);
  std::pair from{keys, payloads};
  std::pair to{spare_keys.data(), spare_payloads.data()};

  for (int shift = 0; shift < bits; shift += digit_bits) {
    const std::size_t mask = (std::size_t{1} << std::min(digit_bits, bits - shift)) - 1;
    const auto digit = [=](Key key) { return static_cast<std::size_t>(key >> shift) & mask; };
    parts.each([&, from](std::int64_t part, std::int64_t begin, std::int64_t end) {
      Histogram counts{};
      for (std::int64_t i = begin; i < end; ++i) ++counts[digit(from.first[i])];
      histograms.data()[part] = counts;
    });

    bool all_alike = false;
    std::int64_t placed = 0;
    for (std::size_t d = 0; d <= mask; ++d) {
      const std::int64_t first = placed;
      for (std::int64_t part = 0; part < parts.count(); ++part) {
        placed += std::exchange(histograms.data()[part][d], placed);
      }
      all_alike = all_alike || placed - first == n;
    }
    if (all_alike) continue;

    parts.each([&, from, to](std::int64_t part, std::int64_t begin, std::int64_t end) {
      Histogram next = histograms.data()[part];
      for (std::int64_t i = begin; i < end; ++i) {
        const std::int64_t place = next[digit(from.first[i])]++;
        to.first[place] = from.first[i];
        if (from.second != nullptr) to.second[place] = from.second[i];
      }
    });
    std::swap(from, to);
  }

  if (from.first == keys) return;
  const auto count = static_cast<std::size_t>(n);
  Backend<Space>::copy_bytes(space, from.first, keys, count * sizeof(Key));
  if (payloads != nullptr) {
    Backend<Space>::copy_bytes(space, from.second, payloads, count * sizeof(Payload));
  }
}

template <class Space, std::unsigned_integral Key, std::unsigned_integral Payload>
void RadixSort<Space, Key, Payload>::sort_into(Space space, std::int64_t n, const Key* keys,
                                               const Payload* payloads, Key* sorted_keys,
                                               Payload* sorted_payloads, int bits) {
  if (n == 0) return;
  Backend<Space>::copy_bytes(space, keys, sorted_keys, static_cast<std::size_t>(n) * sizeof(Key));
  Backend<Space>::copy_bytes(space, payloads, sorted_payloads,
                             static_cast<std::size_t>(n) * sizeof(Payload));
  sort(space, n, sorted_keys, sorted_payloads, bits);
}

template <class Space, std::unsigned_integral Count>
void PrefixSum<Space, Count>::inclusive(Space space, std::int64_t n, const Count* in, Count* out) {
  prefix_sum<true>(space, n, in, out);
}

template <class Space, std::unsigned_integral Count>
void PrefixSum<Space, Count>::exclusive(Space space, std::int64_t n, const Count* in, Count* out) {
  prefix_sum<false>(space, n, in, out);
}

template struct RadixSort<Serial, std::uint32_t, std::uint32_t>;
template struct RadixSort<Serial, std::uint32_t, std::uint64_t>;
template struct RadixSort<Serial, std::uint64_t, std::uint32_t>;
template struct RadixSort<Serial, std::uint64_t, std::uint64_t>;
template struct PrefixSum<Serial, std::uint32_t>;
template struct PrefixSum<Serial, std::uint64_t>;
#if WEFT_HAS_OPENMP
template struct RadixSort<OpenMP, std::uint32_t, std::uint32_t>;
template struct RadixSort<OpenMP, std::uint32_t, std::uint64_t>;
template struct RadixSort<OpenMP, std::uint64_t, std::uint32_t>;
template struct RadixSort<OpenMP, std::uint64_t, std::uint64_t>;
template struct PrefixSum<OpenMP, std::uint32_t>;
template struct PrefixSum<OpenMP, std::uint64_t>;
#endif

}  // namespace weft::detail
