// Makes one rank's error that of all, so that none is left waiting for it.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <weft/error.hpp>
#include <weft/impl/mpi/communicator.hpp>

namespace weft::detail::mpi {

/// An exception as it travels. It needs no allocation, since it may say that memory ran out.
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

  [[noreturn]] void raise(int rank) const {
    const std::string what = message("rank ", rank, ": ", text.data());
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
  /// Its constructor puts the message together again.
  [[nodiscard]] FileError file_error(const std::string& what) const {
    const std::string joint = number > 0 ? message(":", number, ": ") : ": ";
    const std::size_t place = what.find(joint);
    if (place == std::string::npos) return {what, number, "..."};
    return {what.substr(0, place), number, what.substr(place + joint.size())};
  }
};

/// Collective. Throws the fault of the lowest rank that has one, with one type on all of them.
inline void agree(const Communicator& comm, const std::exception_ptr& thrown) {
  int first = thrown ? comm.rank() : comm.size();
  check(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm.get()), "MPI_Allreduce");
  if (first == comm.size()) return;
  Fault fault = first == comm.rank() ? Fault::of(thrown) : Fault{};
  check(MPI_Bcast(&fault, sizeof(fault), MPI_BYTE, first, comm.get()), "MPI_Bcast");
  if (!thrown) fault.raise(first);
  try {
    std::rethrow_exception(thrown);
  } catch (...) {
    fault.raise(first);
  }
}

/// Collective. Returns `work()`, which doesn't communicate, unless it threw on any rank.
template <class Work>
auto together(const Communicator& comm, Work&& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    std::exception_ptr thrown;
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    agree(comm, thrown);
  } else {
    std::optional<decltype(work())> result;
    together(comm, [&] { result.emplace(work()); });
    return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): or that threw
  }
}

struct Setting {
  const char* name;
  double value;
};

/// Collective. Throws ArgumentError unless the ranks have the same values.
template <std::size_t Count>
void require_same(const Communicator& comm, const char* op, const Setting (&settings)[Count]) {
  std::array<double, 2 * Count> most{};
  for (std::size_t i = 0; i < Count; ++i) {
    most[2 * i] = settings[i].value;
    most[2 * i + 1] = -settings[i].value;
  }
  check(MPI_Allreduce(MPI_IN_PLACE, most.data(), int{2 * Count}, MPI_DOUBLE, MPI_MAX, comm.get()),
        "MPI_Allreduce");
  for (std::size_t i = 0; i < Count; ++i) {
    if (most[2 * i] == -most[2 * i + 1]) continue;
    fail<ArgumentError>(op, ": ", settings[i].name, " is ", -most[2 * i + 1], " on one rank and ",
                        most[2 * i], " on another, but must be the same on all");
  }
}

/// Collective.
inline bool on_any(const Communicator& comm, bool holds) {
  int any = holds ? 1 : 0;
  check(MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, comm.get()), "MPI_Allreduce");
  return any != 0;
}

}  // namespace weft::detail::mpi
