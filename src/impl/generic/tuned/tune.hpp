// Chooses a tuned matrix's layout, stores its transposes, and updates its values.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/gather.hpp>
#include <weft/impl/generic/tuned/state.hpp>

namespace weft::detail {

/// Builds `A` in the first layout of the registry, from index `I` on, that accepts it.
template <std::size_t I = 0, class T, class Space>
AnyLayout<T, Space> choose_layout(const char* op, const AnyCsr<T, Space>& A,
                                  const TuneOptions& options, Choice choice) {
  using Candidate = std::variant_alternative_t<I, AnyLayout<T, Space>>;
  static_assert(TunedLayout<Candidate, T, Space>);
  std::optional<Candidate> made = Candidate::make(op, A, options, choice);
  if constexpr (I + 1 < std::variant_size_v<AnyLayout<T, Space>>) {
    if (!made) return choose_layout<I + 1>(op, A, options, choice);
  }
  return std::move(*made);  // NOLINT(bugprone-unchecked-optional-access): the last takes any
}

template <class T, class Space>
struct ValueUpdate {
  TunedState<T, Space>* target;
  AnyCsr<T, Space> source;
  Vector<T, Space> gathered;  // the source's values, for a transpose
};

/// The updates of the stored transpose, the stored adjoint and the matrix itself, in that order.
template <class T, class Space>
using ValueUpdates = std::array<std::optional<ValueUpdate<T, Space>>, 3>;

/// Applies the updates from index `first` on, and returns whether any reallocated its values. The
/// recursion plans them all before it writes any, so that a failure changes nothing.
template <class T, class Space>
bool write_all_values(const char* op, const ValueUpdates<T, Space>& updates,
                      std::size_t first = 0) {
  if (first == updates.size()) return false;
  const auto& next = updates[first];
  if (!next) return write_all_values<T, Space>(op, updates, first + 1);
  const AnyCsr<T, Space>& source = next->source;
  const auto update = [&](auto& layout) {
    auto plan = layout.plan_values(op, source);
    const bool others_moved = write_all_values<T, Space>(op, updates, first + 1);
    return layout.write_values(op, source, std::move(plan)) || others_moved;
  };
  return std::visit(update, next->target->layout);
}

template <class T, class Space>
std::unique_ptr<Tuned<T, Space>> TunedOps<T, Space>::tune(const AnyCsr<T, Space>& A,
                                                          const TuneOptions& options,
                                                          Choice choice) {
  const char* op = "tune";
  check_at_least(op, "expected_products", options.expected_products, 0);
  A.space.fence();
  const auto start = std::chrono::steady_clock::now();
  auto state = std::make_unique<TunedState<T, Space>>(A, choose_layout(op, A, options, choice));
  state->options = options;
  state->choice = choice;
  if (options.transpose) {
    for (const bool conjugate : {false, true}) store_transpose(*state, conjugate, A);
  }
  A.space.fence();
  state->setup_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return state;
}

template <class T, class Space>
const TunedMatrix<T, Space>* TunedOps<T, Space>::transpose(const Tuned<T, Space>& tuned,
                                                           bool conjugate) {
  const auto& state = state_of(tuned);
  const std::lock_guard lock(state.transposes_mutex);
  return state.transposes[conjugate && ComplexValue<T> ? 1 : 0].get();
}

template <class T, class Space>
void TunedOps<T, Space>::store_transpose(Tuned<T, Space>& tuned, bool conjugate,
                                         const AnyCsr<T, Space>& A) {
  const char* op = "tune";
  auto& state = state_of(tuned);
  const std::lock_guard lock(state.transposes_mutex);
  auto& stored = state.transposes[conjugate && ComplexValue<T> ? 1 : 0];
  if (stored) return;
  A.visit([&]<class View>(View csr) {
    Vector<typename View::offset_type, Space> origins(A.space);
    const auto built = TransposeOpsFor<View>::transpose(csr, conjugate, &origins);
    auto made = std::make_unique<TunedMatrix<T, Space>>(
        Unchecked{}, built, TuneOptions{state.options.expected_products}, state.choice);
    // Keep what `update_values` needs to refresh the transpose.
    auto& kept = state_of(*made->state_);
    kept.origins = {op, A.space, footprint(origins.view())};
    if (std::visit([](const auto& layout) { return layout.updates_read_offsets; }, kept.layout))
      kept.offsets = {op, A.space, footprint(built.offsets())};
    A.space.fence();
    stored = std::move(made);
  });
}

template <class T, class Space>
bool TunedOps<T, Space>::update_values(Tuned<T, Space>& tuned, const AnyCsr<T, Space>& A) {
  const char* op = "update_values";
  auto& state = state_of(tuned);
  const std::uint64_t expected =
      std::visit([&](auto& layout) { return layout.fingerprint(op); }, state.layout);
  if (PatternOps<Space>::fingerprint(op, A) != expected) {
    fail<StructureError>(
        op, ": A's offsets or columns differ from those that were tuned; tune A afresh");
  }
  return write_values(tuned, A);
}

template <class T, class Space>
bool TunedOps<T, Space>::write_values(Tuned<T, Space>& tuned, const AnyCsr<T, Space>& A) {
  const char* op = "update_values";
  auto& state = state_of(tuned);
  ValueUpdates<T, Space> updates;
  updates[2] = {&state, A, Vector<T, Space>(A.space)};
  for (std::size_t i = 0; i < 2; ++i) {
    if (!state.transposes[i]) continue;
    auto& target = state_of(*state.transposes[i]->state_);
    Vector<T, Space> values(A.space, A.entries(), uninitialized);
    GatherOps<Space>::move(op, A.space, Indexed::source, target.origins.elements,
                           footprint(A.values, A.entries()), footprint(values.view()));
    if (i == 1) conjugate(values, values);
    const Footprint unread_columns = footprint<std::int32_t>(nullptr, A.entries());
    const AnyCsr<T, Space> source(
        {A.space, A.cols, A.rows, target.offsets.elements, unread_columns}, values.data());
    updates[i] = {&target, source, std::move(values)};
  }
  const bool moved = write_all_values<T, Space>(op, updates);
  A.space.fence();
  return moved;
}

template <class T, class Space>
RawRows<T> TunedOps<T, Space>::rows(const Tuned<T, Space>& tuned) {
  return std::visit([](const auto& layout) { return layout.rows(); }, state_of(tuned).layout);
}

template <class T, class Space>
TunedDescription TunedOps<T, Space>::describe(const Tuned<T, Space>& tuned) {
  const auto& state = state_of(tuned);
  TunedDescription description;
  std::visit(
      [&](const auto& layout) {
        description.layout = layout.name;
        description.details = layout.details();
      },
      state.layout);
  description.bytes = state.bytes();
  description.bytes_per_entry =
      static_cast<double>(state.bytes()) / static_cast<double>(max<std::int64_t>(state.entries, 1));
  const std::lock_guard lock(state.transposes_mutex);
  for (const auto& stored : state.transposes) {
    if (stored) description.transpose_bytes += state_of(*stored->state_).bytes();
  }
  description.setup_seconds = state.setup_seconds;
  return description;
}

template <class T, class Space>
void TunedOps<T, Space>::lend_csr(const Tuned<T, Space>& tuned, CsrUser<T, Space> use) {
  std::visit([&](const auto& layout) { layout.lend_csr(use); }, state_of(tuned).layout);
}

}  // namespace weft::detail
