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
#include <weft/impl/generic/solver/held_matrix.hpp>
#include <weft/impl/generic/solver/strategy.hpp>

namespace weft::detail {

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
  [[nodiscard]] std::int64_t mode_count() const { return modes_.cols(); }

  /// The identity if it hasn't been built.
  [[nodiscard]] const Any& preconditioner(std::string_view name) const {
    const auto found = preconditioners_.find(name);
    return found != preconditioners_.end() ? found->second : identity_;
  }

  /// A in the format that the options name, or else tuned if it is or `pays`. Null stands for CSR,
  /// or for a distributed matrix, which tunes itself.
  const Stored* stored(bool pays) {
    if (A_.ranks() != nullptr) return nullptr;
    // A renumbered solve tunes a copy of its own.
    const std::string& format = options_.format;
    if (!stored_ && (format.empty() ? pays && !options_.reorder : format != "csr"))
      stored_ = converted(A_.view());
    return stored_ ? &*stored_ : nullptr;
  }

  const Stored& stored_adjoint() {
    if (!adjoint_)
      adjoint_ = A_.view().csr.visit([&](auto csr) { return converted(adjoint(csr)); });
    return *adjoint_;
  }

  /// Takes the same pattern, and keeps the preconditioner of that name. Whatever fails to take the
  /// new values is made afresh when it is needed.
  void update_values(HeldMatrix<T, Space> A, const std::string& precond) {
    A_ = std::move(A);
    adjoint_.reset();
    analysed_.reset();
    auto stored = std::exchange(stored_, std::nullopt);
    auto kept = std::exchange(preconditioners_, {}).extract(precond);
    if (auto* tuned = stored ? stored->template get_if<TunedMatrix<T, Space>>() : nullptr) {
      tuned->update_values(A_.view());
      stored_ = std::move(stored);
    }
    try {
      if (kept) A_.visit([&](const auto& matrix) { update_preconditioner(kept.mapped(), matrix); });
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
    if (A_.ranks() != nullptr) return std::nullopt;
    analysed_ = DirectOps<T, Space>::analyse(A_.view().csr, options);
    return analysed_->cost();
  }

 private:
  Any made(const std::string& name, const PreconditionerOptions& options) {
    if (name == "direct" && analysed_)
      return DirectSolver<T, Space>(Unchecked{}, A_.view(), std::move(analysed_));
    return A_.visit([&](const auto& A) -> Any {
      if (name == "amg" && mode_count() > 0) return Multigrid(A, modes_, options.multigrid);
      return preconditioner_named(name, A, options);
    });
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
