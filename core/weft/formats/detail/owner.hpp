// The owners of the formats in format_view.hpp.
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

template <class Space>
class Arrays {
 public:
  explicit Arrays(Space space) : space_(space) {}

  [[nodiscard]] Space space() const noexcept { return space_; }

  /// Unwritten elements that live as long as this.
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
  /// Without `arrays` it only finds the sizes, and refuses no padding.
  static Stored from_csr(const char* op, const AnyCsr<T, Space>& A, const ConvertOptions& options,
                         Arrays<Space>* arrays);
  /// A valid view as an owner keeps it, with any new arrays in `arrays`.
  static Stored settle(const char* op, const Stored& A, Arrays<Space>& arrays);
};

/// A valid matrix whose values can be changed, and whose pattern can't. It is move-only.
template <template <class...> class ViewOfFormat, class T, class Space>
class Owner {
  static constexpr bool has_one_part = requires(ViewOfFormat<T, Space> A) { A.values(); };

 public:
  using value_type = T;
  using space_type = Space;
  static constexpr OperatorTraits traits{};
  using View = ViewOfFormat<T, Space>;
  using ConstView = ViewOfFormat<const T, Space>;

  /// A 0 x 0 matrix, as one that was moved from is.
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

  /// The view has the format's arrays. A temporary has none, as it would dangle.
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
    stored = detail::formats::BuildOpsFor<Matrix>::settle(op, stored, settled);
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
