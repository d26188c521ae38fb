#include <cstddef>
#include <cstdint>

#include <weft/impl/generic/batched/tasks.hpp>
#include <weft/impl/serial/batched/pack_team.hpp>
#include <weft/impl/serial/batched/packed.hpp>
#include <weft/impl/serial/simd/dispatch.hpp>

namespace weft::detail::simd {

template <class Task>
void run_packed(const Task& task, std::int64_t begin, std::int64_t end, std::byte* scratch) {
  using T = typename Task::value_type;
  dispatch([=]<int Size>(Register<Size>) {
    constexpr int width = Size / sizeof(RealOf<T>);
    for (std::int64_t first = begin; first < end; first += width) {
      PackTeam<T, width> team(first, static_cast<int>(min(end - first, width)), scratch);
      task(team);
    }
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a template
#define WEFT_PACKED(Task, T) \
  template void run_packed(const batched::Task<T>&, std::int64_t, std::int64_t, std::byte*);
#define WEFT_PACKED_VALUES(Task) \
  WEFT_PACKED(Task, float)       \
  WEFT_PACKED(Task, double) WEFT_PACKED(Task, Complex<float>) WEFT_PACKED(Task, Complex<double>)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format off
WEFT_PACKED_VALUES(Solve)
WEFT_PACKED_VALUES(LuFactor)
WEFT_PACKED_VALUES(LuSolve)
WEFT_PACKED_VALUES(CholeskyFactor)
WEFT_PACKED_VALUES(CholeskySolve)
WEFT_PACKED_VALUES(Qr)
WEFT_PACKED_VALUES(LeastSquaresFit)
WEFT_PACKED_VALUES(Eigh)
WEFT_PACKED_VALUES(Multiply)
// clang-format on
#undef WEFT_PACKED_VALUES
#undef WEFT_PACKED

}  // namespace weft::detail::simd
