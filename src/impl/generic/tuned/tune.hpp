#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <weft/dense/elementwise.hpp>
#include <weft/dense/gather.hpp>
#include <weft/impl/generic/tuned/sliced/decode.hpp>
#include <weft/impl/generic/tuned/sliced/summary.hpp>
#include <weft/impl/generic/tuned/choice.hpp>
#include <weft/impl/generic/tuned/layouts.hpp>

namespace weft::detail {

template <class T, class Space>
void choose_layout(const char* op, TunedState<T, Space>& state, const AnyCsr<T, Space>& A,
                   const TuneOptions& options, Choice choice) {
  bool keep_slices = slices_can_hold(A) && (choice == Choice::sliced || slices_pay(A, options));
  if (keep_slices) {
    state.slices.launch = usual_launch(A.rows, A.entries());
    adopt_slices(op, state, A);
    if constexpr (CudaSpace<Space>) {
      if (timing_pays(A, options))
        keep_slices = race_launches(state, A) || choice == Choice::sliced;
    }
  }
  if (keep_slices) {
    state.fingerprint = PatternOps<Space>::fingerprint(op, A);
  } else {
    adopt_csr(op, state, A);
  }
}

template <class T, class Space>
std::unique_ptr<Tuned<T, Space>> TunedOps<T, Space>::tune(const AnyCsr<T, Space>& A,
                                                          const TuneOptions& options,
                                                          Choice choice) {
  const char* op = "tune";
  check_at_least(op, "expected_products", options.expected_products, 0);
  A.space.fence();
  const auto start = std::chrono::steady_clock::now();
  auto state = std::make_unique<TunedState<T, Space>>(A);
  state->options = options;
  state->choice = choice;
  choose_layout(op, *state, A, options, choice);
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
  auto& state = static_cast<TunedState<T, Space>&>(tuned);
  const std::lock_guard lock(state.transposes_mutex);
  auto& stored = state.transposes[conjugate && ComplexValue<T> ? 1 : 0];
  if (stored) return;
  A.visit([&]<class View>(View csr) {
    Vector<typename View::offset_type, Space> origins(A.space);
    const auto built = TransposeOpsFor<View>::transpose(csr, conjugate, &origins);
    auto made = std::make_unique<TunedMatrix<T, Space>>(
        Unchecked{}, built, TuneOptions{state.options.expected_products}, state.choice);
    // What `update_values` needs to reach it.
    auto& kept = static_cast<TunedState<T, Space>&>(*made->state_);
    kept.origins = {op, A.space, footprint(origins.view())};
    if (kept.pattern) kept.offsets = {op, A.space, footprint(built.offsets())};
    A.space.fence();
    stored = std::move(made);
  });
}

template <class T, class Space>
bool TunedOps<T, Space>::update_values(Tuned<T, Space>& tuned, const AnyCsr<T, Space>& A) {
  const char* op = "update_values";
  auto& state = static_cast<TunedState<T, Space>&>(tuned);
  if (!state.fingerprint) state.fingerprint = PatternOps<Space>::fingerprint(op, state.csr);
  if (PatternOps<Space>::fingerprint(op, A) != state.fingerprint) {
    fail<StructureError>(
        op, ": A's offsets or columns differ from those that were tuned; tune A afresh");
  }

  // Everything is allocated before anything is written, so that a failure changes nothing.
  struct Update {
    TunedState<T, Space>* target;
    AnyCsr<T, Space> source;
    Vector<T, Space> values;
    std::optional<ValuePlan<Space>> plan;
  };
  std::array<std::optional<Update>, 3> updates;
  updates[2] = {&state, A, Vector<T, Space>(A.space), replan_values(op, state, A)};
  for (std::size_t i = 0; i < 2; ++i) {
    if (!state.transposes[i]) continue;
    auto& target = static_cast<TunedState<T, Space>&>(*state.transposes[i]->state_);
    Vector<T, Space> values(A.space, A.entries(), uninitialized);
    GatherOps<Space>::move(op, A.space, Indexed::source, target.origins.elements,
                           footprint(A.values, A.entries()), footprint(values.view()));
    if (i == 1) conjugate(values, values);
    AnyCsr<T, Space> source = target.csr;
    source.offsets = target.offsets.elements;
    source.values = values.data();
    updates[i] = {&target, source, std::move(values), replan_values(op, target, source)};
  }
  bool moved = false;
  for (auto& update : updates) {
    if (!update) continue;
    moved |= update->plan.has_value();
    write_values(op, *update->target, update->source, std::move(update->plan));
  }
  A.space.fence();
  return moved;
}

template <class T, class Space>
Rows<T> TunedOps<T, Space>::rows(const Tuned<T, Space>& tuned) {
  const auto& state = state_of(tuned);
  if (state.pattern) return {.entries = state.entries, .slices = state.slices};
  return state.csr.visit([](auto csr) { return rows_of<T>(csr); });
}

template <class T, class Space>
TunedDescription TunedOps<T, Space>::describe(const Tuned<T, Space>& tuned) {
  const auto& state = state_of(tuned);
  TunedDescription description;
  if (state.pattern) {
    description.layout = "sliced";
    description.details = sliced::summarise(state.space(), state.slices.pattern, state.entries);
    if (state.slices.single) description.details += ", values in single precision";
    if constexpr (CudaSpace<Space>) {
      const sliced::Launch launch = state.slices.launch;
      description.details +=
          message(", ", launch.threads, " threads to ", launch.windows * sliced::window_rows,
                  " rows", launch.evict_first ? ", evicted first" : "");
    }
  }
  description.bytes = state.bytes();
  description.bytes_per_entry = static_cast<double>(state.bytes()) /
                                static_cast<double>(max<std::int64_t>(state.entries, 1));
  const std::lock_guard lock(state.transposes_mutex);
  for (const auto& stored : state.transposes) {
    if (stored) description.transpose_bytes += state_of(*stored->state_).bytes();
  }
  description.setup_seconds = state.setup_seconds;
  return description;
}

template <class T, class Space>
void TunedOps<T, Space>::lend_csr(const Tuned<T, Space>& tuned, CsrUser<T, Space> use) {
  const auto& state = state_of(tuned);
  const auto decode = [&](const auto& A) {
    use(sliced::decode<T>("TunedMatrix", state.space(), A, state.cols, state.entries));
  };
  if (!state.slices.visit(decode)) use(state.csr);
}

}  // namespace weft::detail
