#include "memory_limit.hpp"

#include <malloc.h>

#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <new>

#include <weft/error.hpp>

namespace command {
namespace {

// weft's arrays use the aligned operator new, and all count against the limit. Other blocks count
// only if they are large, so that the limit never stops a message or the reader's buffers, whose
// number depends on the threads.
constexpr std::size_t least_array = 0;
constexpr std::size_t least_other = std::size_t{8} << 20;

std::atomic<std::size_t> limit = std::numeric_limits<std::size_t>::max();
std::atomic<std::size_t> held = 0;
std::atomic<std::size_t> refused = 0;  // what would have been held

/// The bytes that a block counts for, if blocks count from the size `least` on.
std::size_t cost_of(void* block, std::size_t least) {
  const std::size_t bytes = malloc_usable_size(block);
  return bytes >= least ? bytes : 0;
}

void release(void* block, std::size_t least) noexcept {
  held -= cost_of(block, least);
  std::free(block);
}

/// Returns a new block, or frees it and returns null if it passes the limit. Its pages are still
/// untouched, so it has taken no memory yet.
void* admit(void* block, std::size_t least) noexcept {
  const std::size_t cost = cost_of(block, least);
  if (cost == 0) return block;
  const std::size_t total = held += cost;
  if (total <= limit) return block;
  refused = total;
  release(block, least);
  return nullptr;
}

void* new_array(std::size_t bytes, std::align_val_t alignment) noexcept {
  void* block = nullptr;
  if (posix_memalign(&block, static_cast<std::size_t>(alignment), bytes) != 0) return nullptr;
  return admit(block, least_array);
}

void* new_other(std::size_t bytes) noexcept { return admit(std::malloc(bytes), least_other); }

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

std::string against_limit(double bytes) {
  return std::to_string(std::llround(std::ceil(bytes / 0x1p20))) +
         " MiB of memory or more, but the limit is " + std::to_string(limit >> 20) +
         " MiB (--max-memory-bytes)";
}

}  // namespace

void set_memory_limit(std::int64_t bytes) { limit = static_cast<std::size_t>(bytes); }

std::optional<std::string> memory_refusal() {
  if (refused == 0) return std::nullopt;
  return "this takes " + against_limit(static_cast<double>(refused));
}

void require_memory(double bytes, const std::string& what) {
  if (bytes > static_cast<double>(limit))
    throw weft::LimitError(what + " take " + against_limit(bytes));
}

}  // namespace command

void* operator new(std::size_t bytes) { return command::or_throw(command::new_other(bytes)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return command::new_other(bytes);
}
void operator delete(void* block) noexcept { command::release(block, command::least_other); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return command::or_throw(command::new_array(bytes, alignment));
}
void* operator new(std::size_t bytes, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  return command::new_array(bytes, alignment);
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  command::release(block, command::least_array);
}
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
