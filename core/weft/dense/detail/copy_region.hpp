// Copies and fills with the element type erased, so that one compiled kernel serves every type,
// rank and stride, from any compiler.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/detail/region.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/space/serial.hpp>
#include <weft/space/space.hpp>

namespace weft::detail {

template <class Space>
struct RegionOps {
  /// Both regions are in the space's memory, and have the same shape.
  static void copy(Space space, const Region& from, const Region& to);
  /// `value` is on the host, and has been read when this returns.
  static void fill(Space space, const Region& to, const void* value);
  static void zero(Space space, const Region& to);
};

/// Copies between two memories that no one kernel can reach, on the stream of `carrier`. Only
/// contiguous bytes can be transferred, so a strided side goes through a packed temporary.
template <class Carrier, class From, class To>
void transfer(Carrier carrier, From from_space, const Region& from, To to_space, const Region& to) {
  const std::int64_t bytes = to.bytes();
  const Region packed = to.packed_at(nullptr);
  const bool pack = !from.has_strides_of(packed);
  const bool unpack = !to.has_strides_of(packed);
  const Buffer<std::byte, From> sent("copy", from_space, pack ? bytes : 0);
  const Buffer<std::byte, To> received("copy", to_space, unpack ? bytes : 0);

  if (pack) RegionOps<From>::copy(from_space, from, to.packed_at(sent.data()));
  constexpr bool between_devices = !HostSpace<From> && !HostSpace<To>;
  if constexpr (between_devices) to_space.order_after(from_space);
  Memory<Carrier>::template copy<From, To>(carrier, pack ? sent.data() : from.data,
                                           unpack ? received.data() : to.data,
                                           static_cast<std::size_t>(bytes));
  if constexpr (between_devices) {
    from_space.order_after(to_space);
  } else {
    carrier.fence();
  }
  if (unpack) RegionOps<To>::copy(to_space, to.packed_at(received.data()), to);
}

/// Copies between any two spaces.
template <ExecutionSpace From, ExecutionSpace To>
void copy_region(From from_space, const Region& from, To to_space, const Region& to) {
  if (to.bytes() == 0) return;
  if constexpr (HostSpace<From> && HostSpace<To>) {
    RegionOps<To>::copy(to_space, from, to);
  } else if constexpr (HostSpace<To>) {
    transfer(from_space, from_space, from, to_space, to);
  } else if constexpr (HostSpace<From>) {  // NOLINT(bugprone-branch-clone)
    transfer(to_space, from_space, from, to_space, to);
  } else if constexpr (!std::is_same_v<From, To>) {
    // Two different device back ends can't copy to each other, so stage the data on the host.
    const Buffer<std::byte, Serial> between("copy", {}, to.bytes());
    copy_region(from_space, from, Serial{}, to.packed_at(between.data()));
    copy_region(Serial{}, to.packed_at(between.data()), to_space, to);
  } else if (on_one_device(from_space, to_space)) {
    RegionOps<To>::copy(to_space, from, to);
  } else {
    transfer(to_space, from_space, from, to_space, to);
  }
}

}  // namespace weft::detail
