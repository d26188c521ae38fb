// Spreads an error on one rank to all ranks, so that none is left waiting for the one that failed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

#include <weft/detail/checks.hpp>
#include <weft/distributed/detail/communicator.hpp>
#include <weft/error.hpp>
#include <weft/primitives/reducers.hpp>

namespace weft::detail::distributed {

/// Collective. Returns `work()`, unless it threw on any rank. It may make weft's collective calls.
template <class Work>
auto together(const Communicator& comm, Work&& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    std::exception_ptr thrown;
    try {
      const Communicator::Nested nested(comm);
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    comm.agree(thrown);
  } else {
    std::optional<decltype(work())> result;
    together(comm, [&] { result.emplace(work()); });
    return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): or that threw
  }
}

/// Collective. Returns `work()`, which makes a round. If it throws before that on any rank, all
/// throw. Unlike `together`, it adds no round of its own.
template <class Work>
auto up_to_a_round(const Communicator& comm, const Work& work) {
  const std::int64_t before = comm.rounds();
  try {
    return work();
  } catch (...) {
    if (comm.rounds() == before) comm.agree(std::current_exception());
    throw;
  }
}

/// Collective. All-reduces the ranks' `own()` by `join`. If `own` throws on any rank, all throw.
template <class Own, class Join>
auto join_over_ranks(const Communicator& comm, const Own& own, const Join& join) {
  auto value = up_to_a_round(comm, own);
  comm.all_reduce(&value, 1, join);
  return value;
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
  comm.all_reduce(most.data(), std::ssize(most), Max<double>{});
  for (std::size_t i = 0; i < Count; ++i) {
    if (most[2 * i] == -most[2 * i + 1]) continue;
    fail<ArgumentError>(op, ": ", settings[i].name, " is ", -most[2 * i + 1], " on one rank and ",
                        most[2 * i], " on another, but must be the same on all");
  }
}

}  // namespace weft::detail::distributed
