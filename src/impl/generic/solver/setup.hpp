// What a `Solver` keeps for all its solves: the matrix, in CSR and in the format that multiplies,
// and the preconditioners.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <weft/formats/dynamic_matrix.hpp>
#include <weft/impl/generic/solver/strategy.hpp>
#include <weft/solver/detail/engine.hpp>

namespace weft::detail {

/// A as canonical CSR.
template <class T, class Space>
struct HeldMatrix {
  static HeldMatrix of(const char* op, GivenMatrix<T, Space> given, Space space) {
    given.csr.space.fence();
    AnyCsr<T, Space> A = given.csr;
    A.space = space;
    std::optional<OwnedCsr<T, Space>> owned;
    if (!PatternOps<Space>::is_canonical(op, A)) {
      owned = canonical_copy(op, A);
    } else if (!given.may_borrow) {
      owned = owned_copy(op, A);
    }
    if (owned) A = owned->view();
    return {std::move(owned), {A}, PatternOps<Space>::fingerprint(op, A)};
  }

  std::optional<OwnedCsr<T, Space>> owned;
  ErasedCsr<T, Space> view;
  std::uint64_t fingerprint;
};

template <class T, class Space>
class SolverSetup final : public Workshop {
  using Any = LinearOperator<T, Space>;
  using Stored = DynamicMatrix<T, Space>;

 public:
  /// The options must outlive it.
  SolverSetup(HeldMatrix<T, Space> A, DenseMatrix<Double<T>, Space> modes,
              const SolverOptions& options)
      : options_(options), modes_(std::move(modes)), A_(std::move(A)) {}

  [[nodiscard]] const HeldMatrix<T, Space>& matrix() const { return A_; }
  [[nodiscard]] bool has_modes() const { return modes_.cols() > 0; }

  /// The identity if it hasn't been built.
  [[nodiscard]] const Any& preconditioner(std::string_view name) const {
    const auto found = preconditioners_.find(name);
    return found != preconditioners_.end() ? found->second : identity_;
  }

  /// A in the format that the options name, or else tuned if it is or `pays`. Null stands for CSR.
  const Stored* stored(bool pays) {
    // A renumbered solve tunes a copy of its own.
    const std::string& format = options_.format;
    if (!stored_ && (format.empty() ? pays && !options_.reorder : format != "csr"))
      stored_ = converted(A_.view);
    return stored_ ? &*stored_ : nullptr;
  }

  const Stored& stored_adjoint() {
    if (!adjoint_) adjoint_ = A_.view.csr.visit([&](auto csr) { return converted(adjoint(csr)); });
    return *adjoint_;
  }

  /// Takes the same pattern, and keeps one preconditioner. Whatever fails to take the new values is
  /// made afresh when it is needed.
  void update_values(HeldMatrix<T, Space> A, const std::string& precond) {
    A_ = std::move(A);
    adjoint_.reset();
    analysed_.reset();
    auto stored = std::exchange(stored_, std::nullopt);
    auto kept = std::exchange(preconditioners_, {}).extract(precond);
    if (auto* tuned = stored ? stored->template get_if<TunedMatrix<T, Space>>() : nullptr) {
      tuned->update_values(A_.view);
      stored_ = std::move(stored);
    }
    try {
      if (kept) update_preconditioner(kept.mapped(), A_.view);
      preconditioners_.insert(std::move(kept));
    } catch (const Error&) {
      kept = {};
    }
  }

  std::int64_t build(const std::string& name, const PreconditionerOptions& options) override {
    if (!preconditioners_.contains(name)) preconditioners_.emplace(name, made(name, options));
    const auto* direct = preconditioner(name).template target<DirectSolver<T, Space>>();
    return direct != nullptr ? direct->nullity() : 0;
  }

  void release_all_but(std::string_view name) override {
    std::erase_if(preconditioners_, [&](const auto& entry) { return entry.first != name; });
  }

  std::optional<FactorCost> analyse(const DirectOptions& options) override {
    analysed_ = DirectOps<T, Space>::analyse(A_.view.csr, options);
    return analysed_->cost();
  }

 private:
  Any made(const std::string& name, const PreconditionerOptions& options) {
    const ErasedCsr<T, Space>& A = A_.view;
    if (name == "amg" && has_modes()) return Multigrid(A, modes_, options.multigrid);
    if (name == "direct" && analysed_)
      return DirectSolver<T, Space>(Unchecked{}, A, std::move(analysed_));
    return preconditioner_named(name, A, options);
  }

  template <class Matrix>
  [[nodiscard]] Stored converted(const Matrix& A) const {
    const Format format = options_.format.empty() ? Format::tuned : format_named(options_.format);
    return {A, format, {.max_slots = options_.max_slots}};
  }

  const SolverOptions& options_;
  DenseMatrix<Double<T>, Space> modes_;
  HeldMatrix<T, Space> A_;
  std::optional<Stored> stored_;
  std::optional<Stored> adjoint_;
  std::map<std::string, Any, std::less<>> preconditioners_;
  Any identity_;
  std::unique_ptr<DirectInverse<T, Space>> analysed_;
};

}  // namespace weft::detail
