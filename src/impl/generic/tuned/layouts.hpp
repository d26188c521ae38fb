// Puts a CSR matrix into either layout, and new values into the one that it has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <weft/dense/copy.hpp>
#include <weft/dense/detail/fold_templates.hpp>
#include <weft/impl/generic/tuned/sliced/build_pattern.hpp>
#include <weft/impl/generic/tuned/sliced/build_values.hpp>
#include <weft/impl/generic/tuned/state.hpp>
#include <weft/impl/serial/tuned/slice_shares.hpp>

namespace weft::detail {

template <class T, class Space>
sliced::CsrSource source_of(const AnyCsr<T, Space>& A) {
  return {A.rows, A.offsets, A.columns};
}

template <class T, class Space>
void adopt_csr(const char* op, TunedState<T, Space>& state, const AnyCsr<T, Space>& A) {
  state.slices = {};
  state.pattern.reset();
  state.values = Bytes<Space>(A.space);
  state.values = AnyArray(op, A.space, footprint(A.values, A.entries())).storage;
  state.offsets = {op, A.space, A.offsets};
  state.columns = {op, A.space, A.columns};
  state.csr.values = reinterpret_cast<const T*>(state.values.data());
  state.csr.offsets = state.offsets.elements;
  state.csr.columns = state.columns.elements;
  if constexpr (CudaSpace<Space>) {
    if (A.entries() == 0) return;
    state.cuts = Backend<Space>::template cut_segments<T>(
        op, A.space, AnySegments{A.rows, A.entries(), 0, A.offsets});
  }
}

/// Values that are ready to be written: all that can fail has been done.
template <class Space>
struct ValuePlan {
  Vector<sliced::Header, Space> headers;
  Bytes<Space> values;
  bool single;
  bool shared;
};

template <class T, class Space>
ValuePlan<Space> plan_values(const char* op, const sliced::PatternStorage<Space>& pattern,
                             const AnyCsr<T, Space>& A) {
  auto headers = copy_to(A.space, pattern.headers);
  const bool single = sliced::fit_single(op, A.space, A.values, A.entries());
  const std::int64_t count =
      sliced::place_values(op, source_of(A), A.values, pattern.view(), headers.view());
  const auto size = static_cast<std::int64_t>(single ? sizeof(Single<T>) : sizeof(T));
  Bytes<Space> values(op, A.space, count * size);
  // Lanes that overrun read the gaps between slices too.
  if constexpr (HostSpace<Space>) {
    sliced::Pattern placed = pattern.view();
    placed.headers = headers.data();
    sliced::first_touch(
        A.space, placed, values.size(),
        [&](std::int64_t slice) { return headers[slice].values * size; },
        [&](std::int64_t begin, std::int64_t end) {
          std::fill(values.data() + begin, values.data() + end, std::byte{});
        });
  } else {
    RegionOps<Space>::zero(A.space, region(values.data(), values.size()));
  }
  const bool shared = sliced::any_shares_values(op, headers.view());
  return {std::move(headers), std::move(values), single, shared};
}

/// A plan for `A`, or nothing if the present one holds it too.
template <class T, class Space>
std::optional<ValuePlan<Space>> replan_values(const char* op, const TunedState<T, Space>& state,
                                              const AnyCsr<T, Space>& A) {
  if (!state.pattern) return std::nullopt;
  const bool holds =
      (!state.slices.single || sliced::fit_single(op, A.space, A.values, A.entries())) &&
      (!state.shares_values ||
       sliced::sharing_holds(op, A.space, source_of(A), A.values, state.slices.pattern));
  if (holds) return std::nullopt;
  return plan_values(op, *state.pattern, A);
}

template <class T, class Space>
void write_values(const char* op, TunedState<T, Space>& state, const AnyCsr<T, Space>& A,
                  std::optional<ValuePlan<Space>> plan) {
  if (!state.pattern) {
    return RegionOps<Space>::copy(A.space, region(A.values, A.entries()),
                                  region(state.csr.values, A.entries()));
  }
  if (plan) {
    state.pattern->headers = std::move(plan->headers);
    state.values = std::move(plan->values);
    state.shares_values = plan->shared;
    state.slices = {state.pattern->view(), state.values.data(), plan->single, state.slices.launch};
  }
  state.slices.visit([&]<class Stored>(const sliced::Matrix<Stored>& to) {
    sliced::fill_values(op, A.space, source_of(A), A.values, to.pattern,
                        const_cast<Stored*>(to.values));
  });
}

template <class T, class Space>
void adopt_slices(const char* op, TunedState<T, Space>& state, const AnyCsr<T, Space>& A) {
  state.pattern = sliced::build_pattern(op, A.space, source_of(A));
  write_values<T, Space>(op, state, A, plan_values(op, *state.pattern, A));
  if constexpr (HostSpace<Space>) {
    sliced::move_near_threads(*state.pattern);
    state.slices.pattern = state.pattern->view();
  }
}

}  // namespace weft::detail
