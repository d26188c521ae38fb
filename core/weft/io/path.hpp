#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include <weft/error.hpp>

namespace weft::detail {

/// A file's name, from any kind of string or a `std::filesystem::path`. It doesn't include
/// <filesystem>, which is slow to compile.
class Path {
 public:
  Path(const char* name) {
    if (name == nullptr) throw ArgumentError("the file's name is a null pointer");
    name_ = name;
  }
  template <std::convertible_to<std::string_view> String>
  Path(const String& name)
    requires(!std::convertible_to<String, const char*>)
      : name_(std::string_view(name)) {}
  template <class FilesystemPath>
    requires requires(const FilesystemPath& path) { path.native(); }
  Path(const FilesystemPath& path) : name_(path.string()) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

 private:
  std::string name_;
};

}  // namespace weft::detail
