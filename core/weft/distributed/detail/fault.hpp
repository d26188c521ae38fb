#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <string_view>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

namespace weft::detail::distributed {

/// An exception in a form that can be broadcast. It needs no allocation, since it may say that
/// memory ran out.
struct Fault {
  enum class Kind : std::uint8_t {
    other,
    dimension,
    argument,
    structure,
    limit,
    memory,
    file,
    pivot,
    cuda,
    no_device
  };

  Kind kind = Kind::other;
  std::int64_t number = 0;  // a line, a row or a code
  std::array<char, 1000> text{};
  static constexpr int named = -1;  // the text names the rank already
  int rank = named;

  static Fault of(const std::exception_ptr& thrown) noexcept {
    const auto make = [](Kind of_kind, std::string_view what, std::int64_t its_number = 0) {
      Fault fault{of_kind, its_number};
      what.copy(fault.text.data(), fault.text.size() - 1);
      return fault;
    };
    // clang-format off
    try { std::rethrow_exception(thrown); }
    catch (const DimensionError& e) { return make(Kind::dimension, e.what()); }
    catch (const ArgumentError& e) { return make(Kind::argument, e.what()); }
    catch (const StructureError& e) { return make(Kind::structure, e.what()); }
    catch (const LimitError& e) { return make(Kind::limit, e.what()); }
    catch (const OutOfMemoryError& e) { return make(Kind::memory, e.what()); }
    catch (const std::bad_alloc&) { return make(Kind::memory, "out of host memory"); }
    catch (const PivotError& e) { return make(Kind::pivot, e.what(), e.row()); }
    catch (const FileError& e) { return make(Kind::file, e.what(), e.line()); }
    catch (const NoDeviceError& e) { return make(Kind::no_device, e.what(), e.code()); }
    catch (const CudaError& e) { return make(Kind::cuda, e.what(), e.code()); }
    catch (const std::exception& e) { return make(Kind::other, e.what()); }
    catch (...) { return make(Kind::other, "an exception that isn't a std::exception"); }
    // clang-format on
  }

  [[noreturn]] void raise() const {
    const std::string what =
        rank == named ? text.data() : message("rank ", rank, ": ", text.data());
    switch (kind) {
      case Kind::dimension: throw DimensionError(what);
      case Kind::argument: throw ArgumentError(what);
      case Kind::structure: throw StructureError(what);
      case Kind::limit: throw LimitError(what);
      case Kind::memory: throw OutOfMemoryError(what);
      case Kind::pivot: throw PivotError(what, number);
      case Kind::cuda: throw CudaError(what, static_cast<int>(number));
      case Kind::no_device: throw NoDeviceError(what, static_cast<int>(number));
      case Kind::file: throw file_error(what);
      case Kind::other: break;
    }
    std::throw_with_nested(Error(what));
  }

 private:
  /// Splits the message into a file and a cause, which FileError's constructor joins again.
  [[nodiscard]] FileError file_error(const std::string& what) const {
    const std::string joint = number > 0 ? message(":", number, ": ") : ": ";
    const std::size_t place = what.find(joint);
    if (place == std::string::npos) return {what, number, "..."};
    return {what.substr(0, place), number, what.substr(place + joint.size())};
  }
};

}  // namespace weft::detail::distributed
