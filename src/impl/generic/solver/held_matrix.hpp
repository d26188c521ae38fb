// A `Solver`'s matrix as canonical CSR, borrowed or copied: all of it, or this rank's rows.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <weft/solver/detail/engine.hpp>
#include <weft/sparse/detail/erased_csr.hpp>

namespace weft::detail {

/// For a distributed matrix, making it is collective. Only `view`'s arrays, `spread` and `visit`
/// need a borrowed matrix to be alive.
template <class T, class Space>
class HeldMatrix {
  using Spread = distributed::RankMatrix<T, Space>;
  static constexpr const char* op = "Solver";

 public:
  HeldMatrix(GivenMatrix<T, Space> given, Space space) : view_{given.csr}, spread_(given.spread) {
    if (spread_ != nullptr) {
      spread_->check_square(op);
      columns_ = spread_->block.columns;
    }
    AnyCsr<T, Space>& A = view_.csr;
    std::exchange(A.space, space).fence();
    const bool is_canonical = PatternOps<Space>::is_canonical(op, A);
    if (joined(ranks(), is_canonical && given.may_borrow ? 1 : 0, Min<int>{}) == 0) {
      auto own = is_canonical ? owned_copy(op, A) : canonical_copy(op, A);
      if (columns_) {
        spread_copy_ = std::make_unique<Spread>(
            columns_->range(), distributed::Block<T, Space>{
                                   *columns_, adopt<CsrMatrix<T, Space>>(op, std::move(own))});
        spread_ = spread_copy_.get();
        A = spread_->block.csr;
      } else {
        A = copy_.emplace(std::move(own)).view();
      }
    }
    fingerprint_ = PatternOps<Space>::fingerprint(op, A);
  }

  /// Holds new values. Throws DimensionError or StructureError unless they are on this pattern.
  [[nodiscard]] HeldMatrix successor(GivenMatrix<T, Space> given) const {
    if (!columns_ && given.spread != nullptr)
      fail<StructureError>(op, ": its first matrix wasn't distributed; make a new one");
    if (columns_ && (given.spread == nullptr || given.spread->block.columns != *columns_))
      fail<StructureError>(
          op, ": A's partition or pattern differs from its first matrix's; make a new one");
    check_same_device(op, "A", given.csr.space, "its first matrix", view_.space());
    if (given.csr.rows != view_.rows() || given.csr.cols != view_.cols()) {
      fail<DimensionError>(op, ": A is ", given.csr.rows, " x ", given.csr.cols,
                           ", but its first matrix was ", view_.rows(), " x ", view_.cols());
    }
    HeldMatrix next(given, view_.space());
    together(ranks(), [&] {
      if (next.fingerprint_ != fingerprint_)
        fail<StructureError>(op, ": A's pattern differs from its first matrix's; make a new one");
    });
    if (spread_copy_ && next.spread_copy_) next.spread_copy_->inherit_product(*spread_copy_);
    return next;
  }

  [[nodiscard]] const ErasedCsr<T, Space>& view() const { return view_; }
  /// These two are null for one process.
  [[nodiscard]] const Spread* spread() const { return spread_; }
  [[nodiscard]] const distributed::Ranges* ranks() const {
    return columns_ ? &columns_->range() : nullptr;
  }

  /// Returns `use(A)`, with the whole matrix.
  template <class Use>
  auto visit(const Use& use) const {  // NOLINT(modernize-use-nodiscard)
    return spread_ != nullptr ? together(ranks(), [&] { return use(*spread_); }) : use(view_);
  }

 private:
  ErasedCsr<T, Space> view_;
  const Spread* spread_;
  std::optional<distributed::Numbering> columns_;
  std::optional<OwnedCsr<T, Space>> copy_;
  std::unique_ptr<Spread> spread_copy_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace weft::detail
