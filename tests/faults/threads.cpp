#include <thread>

#include "support/systems.hpp"
#include "support/tuned.hpp"

namespace test {
namespace {

/// Calls `use` with a space that no other thread has.
template <class S = Space, class Use>
void with_own_space(const Use& use) {
  if constexpr (weft::HostSpace<S>) {
    use(space<S>());
  } else {
#if WEFT_HAS_CUDA
    const weft::Stream stream;
    use(stream.space());
#endif
  }
}

TEST(Threads, EightWithTheirOwnSpacesGetSerialsBits) {
  const auto a = network(3000, {1, 55}, 0, 9);
  const auto work = [&](auto on, unsigned seed) {
    const auto A = weft::copy_to(on, a.view());
    return solved(methods[seed % 3], on, sliced(A), random_values(a.cols, seed),
                  {.max_iterations = 40}, weft::Ilu0(A));
  };
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (unsigned seed = 0; seed < 8; ++seed) {
    threads.emplace_back([&, seed] {
      with_own_space([&](auto own) { work(own, seed).expect_same_as(work(weft::Serial{}, seed)); });
    });
  }
}

TEST(Exceptions, FromAMonitorOrAnOperatorReachTheCaller) {
  const auto A = chain(500).on_space();
  const auto b = on_space(random_values(500, 1));
  const auto monitor = [](std::int64_t done, double /*residual*/) {
    return done < 3 ? true : throw std::logic_error("monitor");
  };
  const auto failing = [](auto /*in*/, auto /*out*/) { throw std::logic_error("operator"); };
  for (const Method method : methods) {
    Vector<> x(space(), 500);
    EXPECT_EQ(message_of<std::logic_error>([&] { solve(method, A, b, x, {.monitor = monitor}); }),
              "monitor");
    EXPECT_EQ(message_of<std::logic_error>([&] { solve(method, A, b, x, failing, {}); }),
              "operator");
    EXPECT_TRUE(solve(method, A, b, x).converged());
  }
}

}  // namespace
}  // namespace test
