#include <weft/impl/cuda/runtime/scratch.hpp>

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <list>
#include <mutex>
#include <utility>

#include <weft/impl/cuda/runtime/handles.hpp>
#include <weft/impl/cuda/runtime/per_device.hpp>
#include <weft/impl/cuda/runtime/pool.hpp>
#include <weft/space/check.hpp>

namespace weft::detail::gpu {

/// The scratch memory of one stream, or of one stream's part of a graph.
struct Arena {
  struct Block {
    void* data = nullptr;
    std::size_t bytes = 0;
  };
  /// CUDA reuses handles, so a stream is identified by its id, and a capture by its id and handle.
  struct Owner {
    unsigned long long id;
    cudaStream_t capturing;
    friend bool operator==(Owner, Owner) = default;
  };

  Owner owner{};
  Block memory;
  Block tickets;
  std::mutex lease;
  std::atomic<int> users = 0;
  OwnedEvent last_use;                 // if set, another stream may take over once this has passed
  std::atomic<bool> orphaned = false;  // its graph is gone
};

namespace {

// Nothing tells us that a stream was destroyed. The first streams keep their arenas for good. Later
// ones pay for an event on every use, which lets a new stream take over an idle arena and bounds
// the memory of a program that makes streams without end.
constexpr std::size_t permanent_arenas = 32;
constexpr std::size_t arenas_before_reuse = 128;
// Enough for any built-in reduction, so that most streams allocate once.
constexpr std::size_t least_bytes = std::size_t{1} << 17;

struct Need {
  std::size_t bytes;
  std::size_t ticket_bytes;

  [[nodiscard]] bool met_by(const Arena& arena) const {
    return bytes <= arena.memory.bytes && ticket_bytes <= arena.tickets.bytes;
  }
};

void release(Cuda space, Arena::Block& block) {
  if (block.data != nullptr) Memory<Cuda>::deallocate(space, block.data);
  block = {};
}

void grow(Cuda space, Arena& arena, Need need) {
  const OutsideCapture outside;
  const auto replace = [&](Arena::Block& block, std::size_t bytes, bool zeroed) {
    if (bytes <= block.bytes) return;
    bytes = std::max({bytes, block.bytes + block.bytes / 2, least_bytes});
    release(space, block);
    block.data = Memory<Cuda>::allocate(space, bytes);
    if (zeroed) check_cuda(cudaMemsetAsync(block.data, 0, bytes, stream_of(space)), "scratch");
    block.bytes = bytes;
  };
  replace(arena.memory, need.bytes, false);
  replace(arena.tickets, need.ticket_bytes, true);
}

class Arenas {
 public:
  explicit Arenas(Device device) : side_stream_(make_stream()), side_(device, side_stream_.get()) {}

  /// Returns the arena for `space`, and increments its count of users.
  Arena& acquire(Cuda space, Need need) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    cudaGraph_t graph = nullptr;
    if (space.stream() != nullptr) {
      check_cuda(cudaStreamGetCaptureInfo(space.stream(), &status, &id, &graph), "scratch");
    }
    if (status == cudaStreamCaptureStatusInvalidated) {
      check_cuda(cudaErrorStreamCaptureInvalidated, "scratch");
    }
    const bool captured = status == cudaStreamCaptureStatusActive;
    if (!captured) check_cuda(cudaStreamGetId(stream_of(space), &id), "cudaStreamGetId");

    const std::lock_guard lock(mutex_);
    if (orphans > 0) free_orphans();
    Arena& arena = captured ? for_graph({id, space.stream()}, graph, need) : for_stream({id, {}});
    ++arena.users;
    return arena;
  }

  /// Frees the pool memory of the arenas from before `cudaDeviceReset`, which survives the reset.
  void salvage(Arenas& old) {
    if (!has_pool(side_.device())) return;
    for (std::list<Arena>* arenas : {&old.of_streams_, &old.of_graphs_}) {
      for (Arena& arena : *arenas) {
        release(side_, arena.memory);
        release(side_, arena.tickets);
      }
    }
    of_graphs_.splice(of_graphs_.end(), old.of_graphs_);  // they may yet be orphaned
  }

 private:
  Arena& for_stream(Arena::Owner owner) {
    for (Arena& arena : of_streams_) {
      if (arena.owner == owner) return arena;
    }
    const OutsideCapture outside;
    if (of_streams_.size() >= arenas_before_reuse) {
      const auto idle = std::ranges::find_if(of_streams_, [](const Arena& arena) {
        return arena.last_use && arena.users == 0 &&
               cudaEventQuery(arena.last_use.get()) == cudaSuccess;
      });
      if (idle != of_streams_.end()) {
        of_streams_.splice(of_streams_.end(), of_streams_, idle);
        idle->owner = owner;
        return *idle;
      }
    }
    OwnedEvent event = of_streams_.size() < permanent_arenas ? nullptr : make_event();
    Arena& arena = of_streams_.emplace_back();
    arena.owner = owner;
    arena.last_use = std::move(event);
    return arena;
  }

  /// Nodes that are already captured point into an arena, so a larger need gets a new one.
  Arena& for_graph(Arena::Owner owner, cudaGraph_t graph, Need need) {
    for (Arena& arena : of_graphs_) {
      if (arena.owner == owner && need.met_by(arena)) return arena;
    }
    const OutsideCapture outside;
    Arena& arena = of_graphs_.emplace_back();
    cudaUserObject_t tie = nullptr;
    try {
      grow(side_, arena, need);
      check_cuda(cudaStreamSynchronize(side_.stream()), "scratch");
      check_cuda(cudaUserObjectCreate(&tie, &arena, orphan, 1, cudaUserObjectNoDestructorSync),
                 "scratch");
      check_cuda(cudaGraphRetainUserObject(graph, tie, 1, cudaGraphUserObjectMove), "scratch");
    } catch (...) {
      if (tie == nullptr) orphan(&arena);
      if (tie != nullptr) cudaUserObjectRelease(tie);
      throw;
    }
    arena.owner = owner;
    return arena;
  }

  /// Runs on a thread of CUDA's, where no CUDA call is allowed: a later `acquire` frees the memory.
  static void orphan(void* arena) {
    ++orphans;
    static_cast<Arena*>(arena)->orphaned = true;
  }

  void free_orphans() {
    const OutsideCapture outside;
    of_graphs_.remove_if([&](Arena& arena) {
      if (!arena.orphaned || arena.users > 0) return false;
      release(side_, arena.memory);
      release(side_, arena.tickets);
      --orphans;
      return true;
    });
  }

  static inline std::atomic<int> orphans = 0;

  std::mutex mutex_;
  std::list<Arena> of_streams_;
  std::list<Arena> of_graphs_;
  OwnedStream side_stream_;  // allocates for graphs, whose own stream is being captured
  Cuda side_;
};

thread_local const ScratchLoan* current_loan = nullptr;

}  // namespace

ScratchLoan::ScratchLoan(Cuda lender, Cuda borrower)
    : lender_(lender), borrower_(borrower), outer_(std::exchange(current_loan, this)) {}

ScratchLoan::~ScratchLoan() { current_loan = outer_; }

Cuda ScratchLoan::owner_for(Cuda space) {
  return current_loan != nullptr && current_loan->borrower_ == space ? current_loan->lender_
                                                                     : space;
}

Scratch::Scratch(const Operation& op, std::size_t bytes, std::int64_t tickets) {
  const Cuda space = ScratchLoan::owner_for(op.space());
  stream_ = stream_of(space);
  const Need need{bytes, static_cast<std::size_t>(tickets) * sizeof(unsigned)};
  arena_ = &per_context<Arenas>(space.device()).acquire(space, need);
  arena_->lease.lock();
  if (need.met_by(*arena_)) return;
  try {
    grow(space, *arena_, need);
  } catch (...) {
    release();
    throw;
  }
}

Scratch::~Scratch() { release(); }

void Scratch::release() noexcept {
  // An arena whose use couldn't be recorded must never pass to another stream.
  const bool stays_in_use =
      arena_->last_use && cudaEventRecord(arena_->last_use.get(), stream_) != cudaSuccess;
  arena_->lease.unlock();
  if (!stays_in_use) --arena_->users;
}

std::byte* Scratch::data() const { return static_cast<std::byte*>(arena_->memory.data); }

unsigned* Scratch::tickets() const { return static_cast<unsigned*>(arena_->tickets.data); }

}  // namespace weft::detail::gpu
