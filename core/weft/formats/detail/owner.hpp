// The base class of the matrices that own their arrays, for the formats of view.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <weft/dense/copy.hpp>
#include <weft/formats/detail/view.hpp>
#include <weft/space/detail/buffer.hpp>
#include <weft/sparse/detail/operator_traits.hpp>

namespace weft::detail::formats {

/// Owns any number of arrays, of any element types.
template <class Space>
class Arrays {
 public:
  explicit Arrays(Space space) : space_(space) {}

  [[nodiscard]] Space space() const noexcept { return space_; }

  /// Allocates `count` uninitialised elements, which live as long as this object.
  template <class U>
  U* add(const char* op, std::int64_t count) {
    const auto bytes = static_cast<std::int64_t>(checked_bytes(op, count, sizeof(U)));
    return reinterpret_cast<U*>(buffers_.emplace_back(op, space_, bytes).data());
  }

 private:
  Space space_;
  std::vector<Buffer<std::byte, Space>> buffers_;
};

template <class T, class Space, class Stored>
struct BuildOps {
  /// Converts `A`, and allocates the result in `arrays`. If that is null, it only computes the
  /// sizes, and doesn't enforce `max_slots`.
  static Stored from_csr(const char* op, const AnyCsr<T, Space>& A, const ConvertOptions& options,
                         Arrays<Space>* arrays);
  /// Puts a valid view into the form that an owner keeps, in which COO is sorted and has row
  /// offsets. Any new arrays go into `arrays`.
  static Stored as_owned(const char* op, const Stored& A, Arrays<Space>& arrays);
};

/// A valid matrix whose values can be changed, and whose pattern can't. It is move-only.
template <template <class...> class ViewOfFormat, class T, class Space>
class Owner {
  static constexpr bool has_one_part = requires(ViewOfFormat<T, Space> A) { A.values(); };

 public:
  using value_type = T;
  using space_type = Space;
  static constexpr OperatorTraits traits{.may_store_fill =
                                             ViewOfFormat<T, Space>::traits.may_store_fill};
  friend bool stores_fill(const Owner& A) { return stores_fill(A.view()); }
  using View = ViewOfFormat<T, Space>;
  using ConstView = ViewOfFormat<const T, Space>;

  /// A 0 x 0 matrix, which is also the state after a move.
  Owner() : arrays_(Space{}) {}
  Owner(Unchecked /*tag*/, const StoredOf<View>& stored, Arrays<Space>&& arrays) noexcept
      : arrays_(std::move(arrays)), stored_(stored) {}
  Owner(Owner&& other) noexcept
      : arrays_(std::move(other.arrays_)), stored_(std::exchange(other.stored_, {})) {}
  Owner& operator=(Owner&& other) noexcept {
    Owner taken(std::move(other));
    std::swap(arrays_, taken.arrays_);
    std::swap(stored_, taken.stored_);
    return *this;
  }
  ~Owner() = default;

  [[nodiscard]] Space space() const noexcept { return arrays_.space(); }
  [[nodiscard]] std::int64_t rows() const noexcept { return stored_.rows; }
  [[nodiscard]] std::int64_t cols() const noexcept { return stored_.cols; }
  /// How many values are stored, padding included.
  [[nodiscard]] std::int64_t slots() const noexcept { return stored_.slots; }
  [[nodiscard]] std::int64_t bytes() const noexcept { return bytes_of(stored_); }

  /// The format's arrays are reached through its view. A temporary has no view, as it would dangle.
  [[nodiscard]] View view() & noexcept { return {Unchecked{}, space(), stored_}; }
  [[nodiscard]] ConstView view() const& noexcept { return {Unchecked{}, space(), stored_}; }
  void view() const&& = delete;

  [[nodiscard]] auto values() & noexcept
    requires has_one_part
  {
    return view().values();
  }
  [[nodiscard]] auto values() const& noexcept
    requires has_one_part
  {
    return view().values();
  }
  void values() const&& = delete;

  operator View() & noexcept { return view(); }
  operator ConstView() & noexcept { return view(); }
  operator ConstView() const& noexcept { return view(); }
  operator ConstView() const&& = delete;

 private:
  Arrays<Space> arrays_;
  StoredOf<View> stored_{};
};

template <class Matrix>
using BuildOpsFor = BuildOps<ValueOf<Matrix>, SpaceOf<Matrix>, StoredOf<Matrix>>;

}  // namespace weft::detail::formats

namespace weft {

/// A new copy of `A` on `space`, in its format. The copy of a view is validated, which waits.
template <ExecutionSpace Space, detail::FormatLike Matrix>
[[nodiscard]] auto copy_to(Space space, const Matrix& A) ->
    typename detail::ViewOf<const Matrix>::template owner_type<Space> {
  const char* op = "copy_to";
  detail::formats::Arrays settled(A.space());
  auto stored = stored_of(A.view());
  if constexpr (std::same_as<detail::ViewOf<const Matrix>, Matrix>) {
    validate(A);
    stored = detail::formats::BuildOpsFor<Matrix>::as_owned(op, stored, settled);
    A.space().fence();
  }
  detail::formats::Arrays arrays(space);
  stored.each_array([&]<class U>(const char* /*name*/, const U*& data, std::int64_t count) {
    if (data == nullptr) return;
    U* const own = arrays.template add<U>(op, count);
    detail::copy_region(A.space(), detail::region(data, count), space, detail::region(own, count));
    data = own;
  });
  if constexpr (std::same_as<detail::ViewOf<const Matrix>, Matrix>) space.fence();
  return {detail::Unchecked{}, stored, std::move(arrays)};
}

}  // namespace weft
