// The direct solver on any space: A and each vector go to the host, in double precision.
#pragma once

#include <memory>
#include <utility>

#include <weft/detail/arithmetic.hpp>
#include <weft/impl/generic/precond/host_pattern.hpp>
#include <weft/precond/direct.hpp>

namespace weft::detail {

/// The factors of a canonical A, for `T` in double precision. serial/precond/direct.cpp has them.
template <class T>
struct HostFactors {
  /// `precision` is the epsilon of the type that A came in.
  static std::unique_ptr<HostFactors> analyse(HostPattern pattern, Vector<T, Serial> values,
                                              double precision, const DirectOptions& options);

  virtual ~HostFactors() = default;
  [[nodiscard]] virtual FactorCost cost() const = 0;
  virtual void factorise() = 0;
  [[nodiscard]] virtual std::int64_t nullity() const = 0;
  /// x = A^-1 x
  virtual void solve(Vector<T, Serial>& x) = 0;
};

template <class T, class Space>
class DirectOnHost final : public DirectInverse<T, Space> {
 public:
  DirectOnHost(const AnyCsr<T, Space>& A, const DirectOptions& options)
      : options_(options), host_(analysed(A)), x_(Serial{}, A.rows, uninitialized) {}

  [[nodiscard]] FactorCost cost() const override { return host_->cost(); }
  void factorise() override { host_->factorise(); }
  [[nodiscard]] std::int64_t nullity() const override { return host_->nullity(); }

  void update_values(const AnyCsr<T, Space>& A) override {
    auto next = analysed(A);
    next->factorise();
    host_ = std::move(next);
  }

  void apply(VectorView<const T, Space> r, VectorView<T, Space> z) override {
    copy(r.on(z.space()), x_);
    host_->solve(x_);
    copy(x_, z);
  }

 private:
  using Host = std::unique_ptr<HostFactors<Double<T>>>;

  [[nodiscard]] Host analysed(const AnyCsr<T, Space>& A) const {
    return HostFactors<Double<T>>::analyse(pattern_on_host(A),
                                           copy_to<Double<T>>(Serial{}, A.all_values()),
                                           epsilon<RealOf<T>>, options_);
  }

  DirectOptions options_;
  Host host_;
  Vector<Double<T>, Serial> x_;
};

template <class T, class Space>
std::unique_ptr<DirectInverse<T, Space>> DirectOps<T, Space>::analyse(
    const AnyCsr<T, Space>& A, const DirectOptions& options) {
  return std::make_unique<DirectOnHost<T, Space>>(A, options);
}

}  // namespace weft::detail
