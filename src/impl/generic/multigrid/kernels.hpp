// The hooks by which a back end speeds a multigrid cycle up.
#pragma once

#include <memory>

#include <weft/detail/function_ref.hpp>
#include <weft/space/detail/captured_graph.hpp>

namespace weft::detail {

/// Each back end specialises this, with the members of `GenericMultigridKernels`.
template <class Space>
struct MultigridKernels;

template <class Space>
struct GenericMultigridKernels {
  /// Runs `queue(space)`, which queues the same work on every call. A back end may capture that in
  /// `graph`, and replay it from there.
  static void repeat(Space space, std::unique_ptr<CapturedGraph>& /*graph*/,
                     FunctionRef<void(Space)> queue) {
    queue(space);
  }
};

}  // namespace weft::detail
