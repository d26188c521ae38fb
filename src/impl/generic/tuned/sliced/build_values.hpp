// Lays out the values of a CSR matrix in the slices of its pattern.
#pragma once

#include <cstdint>

#include <weft/dense/vector.hpp>
#include <weft/impl/generic/dense/runs.hpp>
#include <weft/impl/generic/lambda.hpp>
#include <weft/impl/generic/tuned/sliced/source.hpp>
#include <weft/impl/generic/tuned/values.hpp>
#include <weft/primitives/backend.hpp>
#include <weft/space/atomics.hpp>

namespace weft::detail::sliced {

/// Whether a lane continues a run, but has other values than the lane before it.
template <class T>
WEFT_HOST_DEVICE bool breaks_sharing(const CsrSource& source, const Pattern& pattern,
                                     std::int64_t slice, int lane, const T* values) {
  if ((pattern.headers[slice].heads >> lane & 1) != 0) return false;
  const Lane own = source.lane(pattern, slice, lane),
             before = source.lane(pattern, slice, lane - 1);
  bool differs = false;
  for (int step = 0; step < own.length && !differs; ++step)
    differs = !same_bits(values[own[step]], values[before[step]]);
  return differs;
}

/// Decides which slices share values, sets the headers' offsets, and returns how many values are
/// stored. Waits.
template <class T, class Space>
std::int64_t place_values(const char* op, const CsrSource& source, const T* values,
                          const Pattern& pattern, VectorView<Header, Space> headers) {
  const Space space = headers.space();
  Vector<int, Space> flags(space, pattern.slices());
  int* is_broken = flags.data();
  Backend<Space>::for_each(
      op, space, pattern.slices() * lanes, WEFT_LAMBDA(std::int64_t i) {
        int* flag = is_broken + i / lanes;
        if (atomic_read(flag) == 0 &&
            breaks_sharing(source, pattern, i / lanes, static_cast<int>(i % lanes), values))
          weft::atomic_max(flag, 1);
      });
  const auto [offsets, count] = offsets_from(
      op, space, pattern.slices(), WEFT_LAMBDA(std::int64_t slice) {
        int all = 0, of_heads = 0;
        for (int lane = 0; lane < lanes; ++lane) {
          all += pattern.length(slice, lane);
          of_heads += (headers[slice].heads >> lane & 1) != 0 ? pattern.length(slice, lane) : 0;
        }
        headers[slice].shares_values = is_broken[slice] == 0 && of_heads < all;
        const int stored = headers[slice].shares_values ? of_heads : all;
        return div_up(stored, 4) * 4;  // a full step then fills whole 32-byte sectors
      });
  const std::int64_t* firsts = offsets.data();
  Backend<Space>::for_each(
      op, space, pattern.slices(),
      WEFT_LAMBDA(std::int64_t slice) { headers[slice].values = firsts[slice]; });
  return count + overrun;
}

/// Whether any slice shares values. Waits.
template <class Space>
bool any_shares_values(const char* op, VectorView<Header, Space> headers) {
  return find_first(
             op, headers.space(), headers.size(), WEFT_LAMBDA(std::int64_t slice) {
               return headers[slice].shares_values;
             }) < headers.size();
}

/// Whether each slice that shares values can still do so with these new `values`. Waits.
template <class T, class Space>
bool sharing_holds(const char* op, Space space, const CsrSource& source, const T* values,
                   const Pattern& pattern) {
  const std::int64_t all = pattern.slices() * lanes;
  return all == find_first(
                    op, space, all, WEFT_LAMBDA(std::int64_t i) {
                      return pattern.headers[i / lanes].shares_values &&
                             breaks_sharing(source, pattern, i / lanes, static_cast<int>(i % lanes),
                                            values);
                    });
}

template <class T, class Stored, class Space>
void fill_values(const char* op, Space space, const CsrSource& source, const T* values,
                 const Pattern& pattern, Stored* stored) {
  Backend<Space>::for_each(
      op, space, pattern.slices() * lanes, WEFT_LAMBDA(std::int64_t i) {
        const std::int64_t slice = i / lanes;
        const auto lane = static_cast<int>(i % lanes);
        const Header header = pattern.headers[slice];
        if ((header.value_heads() >> lane & 1) == 0) return;
        const Lane entries = source.lane(pattern, slice, lane);
        walk_lane(pattern, header, slice, lane, [&](int step, int /*code*/, int at) {
          stored[header.values + at] = static_cast<Stored>(values[entries[step]]);
        });
      });
}

}  // namespace weft::detail::sliced
