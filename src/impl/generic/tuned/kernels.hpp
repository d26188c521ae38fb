// The hooks by which a back end tunes a matrix, and multiplies by it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <weft/dense/reductions.hpp>
#include <weft/detail/function_ref.hpp>
#include <weft/impl/generic/tuned/finish_rows.hpp>
#include <weft/impl/generic/tuned/finisher.hpp>
#include <weft/impl/generic/tuned/sliced/storage.hpp>
#include <weft/sparse/detail/patterns.hpp>
#include <weft/tuned/tuning.hpp>

namespace weft::detail {

/// Each back end specialises this. It has the members of `GenericTunedKernels`, and the products of
/// a `sliced::Matrix` and a `stencil::Matrix`:
///
///   multiply(op, A, x, finisher)  runs on x's space
///   multiply_block(A, spmm)       runs on Y's space
template <class Space>
struct TunedKernels;

/// The defaults, which suit a GPU.
template <class Space>
struct GenericTunedKernels {
  using Norm = OnePassNorm;

  /// Below this many entries a product is bound by latency, and timing it tells little.
  static constexpr std::int64_t few_entries = 1'000'000;

  /// Whether a compressed layout may beat CSR. With few entries, it does only if no row has more
  /// than a few batches of loads to wait for.
  static bool is_worth_compressing(const AnyPattern<Space>& A) {
    constexpr std::int64_t few_steps = 32;
    if (A.entries() < few_entries / 8) return false;
    return A.entries() >= few_entries ||
           weft::max(PatternOps<Space>::row_lengths("tune", A)) <= few_steps;
  }

  /// Whether timing A's products is worth its cost.
  static bool timing_pays(const AnyPattern<Space>& A, const TuneOptions& options) {
    // The break-even count of products: the cost of timing, measured in CSR products, divided by
    // the fraction of a product that it saves.
    constexpr std::int64_t break_even = 300;
    // Timing allocates an x, which mustn't be larger than the matrix.
    return options.expected_products >= break_even && A.cols <= A.entries() &&
           A.entries() >= few_entries;
  }

  /// A back end may time `multiply` with several values of `launch`, and keep the fastest. Returns
  /// false if CSR is faster still.
  template <class T>
  static bool choose_launch(const AnyCsr<T, Space>& /*A*/, sliced::Launch& /*launch*/,
                            FunctionRef<void(const Spmv<T, Space>&)> /*multiply*/) {
    return true;
  }

  /// The text about the launch configuration that `describe` appends.
  static std::string launch_details(sliced::Launch /*launch*/) { return {}; }

  /// Zeroes the newly allocated values of `pattern`, which have `value_bytes` each.
  static void zero_values(const sliced::Pattern& /*pattern*/, std::int64_t /*value_bytes*/,
                          const Buffer<std::byte, Space>& values) {
    RegionOps<Space>::zero(values.space(), region(values.data(), values.size()));
  }

  /// A back end may move a finished pattern's arrays to the NUMA nodes that will read them.
  static void place_pattern(sliced::PatternStorage<Space>& /*pattern*/) {}

  /// A back end may precompute how its CSR product divides the rows into tiles, which each product
  /// would otherwise search for. The result is passed to `CsrProductOps::spmv` as `cuts`.
  template <class T>
  static Buffer<std::byte, Space> cut_rows(const char* /*op*/, const AnyCsr<T, Space>& A) {
    return Buffer<std::byte, Space>(A.space);
  }
};

}  // namespace weft::detail
