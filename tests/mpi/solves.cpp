#include "mpi/ranks.hpp"

namespace test {
namespace {

enum class Krylov : std::uint8_t { cg, bicgstab, gmres };

template <class... Arguments>
weft::SolveResult solve_by(Krylov method, Arguments&&... arguments) {
  if (method == Krylov::cg) return weft::cg(arguments...);
  return method == Krylov::gmres ? weft::gmres(arguments...) : weft::bicgstab(arguments...);
}

/// Returns this rank's x, and then the history. The solution is known.
template <template <class, class> class M, class S, class T>
std::vector<T> solve_grid(S on, Krylov method, const weft::Partition& range,
                          const Whole<T>& whole) {
  const auto solution = random_values<T>(whole.cols, 1);
  const weft::DistributedMatrix A(on, range, whole.rows(range));
  weft::DistributedVector<T, S> x(on, range);
  const auto result = solve_by(method, A, spread(range, whole.times(solution), on), x,
                               weft::local_preconditioner<M>(A),
                               weft::SolveOptions{.rtol = 1e-10, .restart = 12, .history = true});
  EXPECT_TRUE(result.converged());
  auto all = to_host(x.local());
  weft::axpy(-1, spread(range, solution, on), x);
  EXPECT_LT(weft::norm2(x), 1e-8 * weft::norm2(weft::view_of(solution)));
  all.insert(all.end(), result.history.begin(), result.history.end());
  return all;
}

template <template <class, class> class M, class T>
void expect_serials_bits(Krylov method, const Whole<T>& whole) {
  for (const auto& range : partitions_of(whole.cols)) {
    const auto expected = solve_grid<M>(weft::Serial{}, method, range, whole);
    EXPECT_TRUE(same_bits(solve_grid<M>(space(), method, range, whole), expected));
    const bool is_odd = range.rank() % 2 == 1;
    EXPECT_TRUE(same_bits(is_odd ? solve_grid<M>(weft::Serial{}, method, range, whole)
                                 : solve_grid<M>(space(), method, range, whole),
                          expected));
  }
}

TEST(DistributedSolve, HasTheSameBitsOnEverySpaceAndOnAMixOfThem) {
  expect_serials_bits<weft::Jacobi>(Krylov::cg, grid(64));
  expect_serials_bits<weft::Ic0>(Krylov::cg, grid(20));
  expect_serials_bits<weft::Ilu0>(Krylov::bicgstab, grid(20, 0.3));
  expect_serials_bits<weft::Jacobi>(Krylov::gmres, grid(20, 0.3));
  if constexpr (!weft::detail::PortableSpace<Space>) {  // which would double the time to compile
    expect_serials_bits<weft::Jacobi>(Krylov::bicgstab, grid<Z>(12, {0.1, 0.2}));
    expect_serials_bits<weft::Ilu0>(Krylov::gmres, grid<Z>(12, {0.1, 0.2}));
  }
}

struct DistributedGrid : testing::Test {
  Whole<double> whole = grid(16);
  weft::Partition range = weft::Partition::even(MPI_COMM_WORLD, whole.cols);
  weft::DistributedMatrix<double, Space> A{space(), range, whole.rows(range)};
  weft::DistributedVector<double, Space> b = spread(range, random_values(whole.cols, 1)),
                                         x{space(), range};
  bool last = is_last_rank();
};

TEST_F(DistributedGrid, TakesACallableAndASolverObject) {
  weft::CgSolver<double, Space> solver;
  const auto doubled = [&](auto in, auto out) { weft::spmv(2, A, in, 0, out); };
  const weft::DistributedVectorView own_b(range, std::as_const(b).local());
  EXPECT_TRUE(solver
                  .solve(doubled, own_b, weft::DistributedVectorView(range, x.local()),
                         weft::local_preconditioner<weft::Ic0>(A, {.shift = 0.1}))
                  .converged());
  weft::spmv(2, A, x, -1, b);
  EXPECT_LT(weft::norm2(b), 1e-4);
}

TEST_F(DistributedGrid, TakesAMethodAndAPreconditionerByName) {
  const auto typed = weft::gmres(A, b, x, weft::local_preconditioner<weft::Ilu0>(A));
  const auto expected = to_host(x.local());
  weft::set_zero(x);
  weft::AnySolver<double, Space> solver("gmres");
  EXPECT_EQ(solver.solve(A, b, x, weft::local_preconditioner("ilu0", A)).iterations,
            typed.iterations);
  EXPECT_TRUE(same_bits(to_host(x.local()), expected));
  EXPECT_ERROR(weft::local_preconditioner(last ? "ilut" : "ilu0", A), ArgumentError, "is none of");
}

TEST_F(DistributedGrid, TakesAsFewAllReducesAsTheMethodAllows) {
  if (range.ranks() != 2) return;  // where an all-reduce is one swap
  for (const auto& [method, expected] :
       {std::pair{Krylov::cg, 2}, {Krylov::bicgstab, 3}, {Krylov::gmres, 2}}) {
    const auto count = [&, chosen = method](std::int64_t iterations) {
      weft::set_zero(x);
      swaps = 0;
      solve_by(chosen, A, b, x, weft::SolveOptions{.max_iterations = iterations});
      return swaps;
    };
    EXPECT_EQ(count(7) - count(2), 5 * expected);
  }
}

TEST_F(DistributedGrid, OneRanksMonitorCancelsOrThrowsForAll) {
  weft::SolveOptions options;
  if (last) options.monitor = [](std::int64_t done, double /*residual*/) { return done < 3; };
  const auto result = weft::cg(A, b, x, options);
  EXPECT_EQ(result.status, weft::SolveStatus::cancelled);
  EXPECT_EQ(result.iterations, 3);
  if (last) options.monitor_interval = 5;
  EXPECT_EQ(weft::cg(A, b, x, options).iterations, 5);

  if (last)
    options.monitor = [](std::int64_t done, double /*residual*/) {
      return done < 2 ? true : throw weft::LimitError("enough");
    };
  EXPECT_ERROR(weft::cg(A, b, x, options), LimitError, "enough");
  EXPECT_TRUE(weft::cg(A, b, x).converged());
}

TEST_F(DistributedGrid, BadInputOnOneRankIsAnErrorOnAll) {
  const auto short_b = b.local().slice(0, range.local_size() - (last ? 1 : 0));
  const std::string wrong_size = from_last("cg: b has");
  EXPECT_ERROR(weft::cg(A, short_b, x), DimensionError, wrong_size);
  EXPECT_ERROR(weft::cg(A, b, last ? b.local() : x.local()), ArgumentError, "x overlaps b");
  EXPECT_ERROR(weft::gmres(A, b, x, {.rtol = last ? -1 : 0.1}), ArgumentError, "rtol");
  const weft::Jacobi wrong(
      weft::identity_matrix<double>(space(), range.local_size() + (last ? 1 : 0)));
  EXPECT_ERROR(weft::cg(A, b, x, wrong), DimensionError, "cg: M is");
  auto moved = std::move(A);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_ERROR(weft::cg(last ? A : moved, b, x), ArgumentError, "was moved from");
  A = std::move(moved);
  if (range.ranks() > 1) {
    EXPECT_ERROR(weft::cg(A, b, x, {.rtol = last ? 0.5 : 0.25}), ArgumentError,
                 "rtol is 0.25 on one rank and 0.5 on another");
    EXPECT_ERROR(solve_by(last ? Krylov::cg : Krylov::gmres, A, b, x), ArgumentError, "method");
    const weft::DistributedVector<double, Space> elsewhere(space(), partitions_of(whole.cols)[2]);
    EXPECT_ERROR(weft::cg(A, elsewhere, x), DimensionError, "are spread differently");
  }
  EXPECT_TRUE(weft::cg(A, b, x).converged());
}

TEST_F(DistributedGrid, ACallableThatThrowsOnOneRankIsAnErrorOnAll) {
  const std::string mine = from_last("mine");
  for (const Krylov method : {Krylov::cg, Krylov::bicgstab, Krylov::gmres}) {
    for (const int fatal : {1, 2, 5}) {
      int calls = 0;
      const auto count = [&] {
        if (last && ++calls == fatal) throw std::runtime_error("mine");
      };
      const auto expect_error = [&](auto&&... operands) {
        calls = 0;
        weft::set_zero(x);
        EXPECT_ERROR(solve_by(method, operands...), Error, mine);
      };
      const auto local = [&](auto in, auto out) {
        count();
        weft::copy(in, out);
      };
      const auto before = [&](auto in, auto out) {
        count();
        weft::spmv(A, in, out);
      };
      const auto after = [&](auto in, auto out) {
        weft::spmv(A, in, out);
        count();
      };
      const auto inner = [&](auto in, auto out) {
        weft::set_zero(out);
        weft::gmres(A, in, out, local, {.max_iterations = 1});
      };
      expect_error(A, b, x, local);
      expect_error(A, b, x, before);
      expect_error(A, b, x, after);
      expect_error(A, b, x, inner);
      expect_error(before, b, x);
      expect_error(after, b, x);
    }
    EXPECT_TRUE(solve_by(method, A, b, x).converged());
  }
}

TEST_F(DistributedGrid, AWrongSizeOnOneRankIsAnErrorOnAll) {
  const auto short_b = b.local().slice(0, range.local_size() - (last ? 1 : 0));
  EXPECT_ERROR(weft::spmv(A, short_b, x), DimensionError, from_last("spmv: A is"));
  EXPECT_EQ(weft::norm_inf(x), 0);
  weft::HaloExchange<double, Space> halo(space(), range, vector_of<int>({255}));
  EXPECT_ERROR(halo.start(short_b), DimensionError, from_last("HaloExchange: x has"));
  const weft::DistributedVector<double, Space> other(space(), weft::Partition(MPI_COMM_WORLD, 1));
  EXPECT_ERROR(weft::dot(b, last ? other : x), DimensionError, from_last("dot: there are"));
  EXPECT_ERROR(weft::collectively(range,
                                  [&] {
                                    if (last) throw std::runtime_error("mine");
                                    return weft::norm2(b);
                                  }),
               Error, from_last("mine"));
  weft::spmv(A, b, x);
  EXPECT_TRUE(
      same_bits(to_host(x.local()), part_of(range, whole.times(random_values(whole.cols, 1)))));
}

TEST_F(DistributedGrid, TheRanksStayInStepWhenErrorsAreCaughtOrTranslated) {
  const auto fail_last = [&](const char* what) {
    if (last) throw std::runtime_error(what);
  };
  const auto after_another = [&] {
    EXPECT_ERROR(weft::collectively(range, [&] { fail_last("first"); }), Error, "first");
    fail_last("second");
  };
  EXPECT_EQ(message_of<weft::Error>([&] { weft::collectively(range, after_another); }),
            from_last("second"));
  const auto nested = [&] { weft::collectively(range, [&] { fail_last("inner"); }); };
  EXPECT_EQ(message_of<weft::Error>([&] { weft::collectively(range, nested); }),
            from_last("inner"));

  for (const bool swallows : {false, true}) {
    const auto M = [&](auto in, auto out) {
      fail_last("mine");
      try {
        weft::spmv(A, in, out);
      } catch (const weft::Error&) {
        if (!swallows) throw std::logic_error("translated mine");
      }
    };
    EXPECT_ERROR(weft::gmres(A, b, x, M), Error, "mine");
  }
  EXPECT_TRUE(weft::cg(A, b, x).converged());
}

TEST_F(DistributedGrid, PenaltyRowsOnOneRankHideNoOthers) {
  whole.values.front() = 1e30;
  A.update_values(whole.rows(range));
  const std::vector<double> ones(whole.cols, 1);
  for (const Krylov method : {Krylov::cg, Krylov::bicgstab, Krylov::gmres}) {
    weft::set_zero(x);
    EXPECT_TRUE(solve_by(method, A, spread(range, whole.times(ones)), x).converged());
    EXPECT_THAT(to_host(x.local()), Each(testing::DoubleNear(1, 1e-6)));
  }
}

TEST_F(DistributedGrid, ABadValueOnOneRankStopsAll) {
  weft::fill(b.local().slice(0, last ? 1 : 0), nan);
  EXPECT_EQ(weft::bicgstab(A, b, x).status, weft::SolveStatus::not_finite);

  auto M = weft::local_preconditioner<weft::Jacobi>(A);
  auto rows = whole.rows(range);
  if (last) weft::fill(rows.values(), 0);
  A.update_values(rows);
  const std::string pivot = from_last("Jacobi: the");
  EXPECT_ERROR(weft::local_preconditioner<weft::Jacobi>(A), PivotError, pivot);
  EXPECT_ERROR(M.update_values(A), PivotError, pivot);
  weft::fill(b, 1);
  EXPECT_FALSE(weft::cg(A, b, x, {.max_iterations = 50}).converged());
}

}  // namespace
}  // namespace test
