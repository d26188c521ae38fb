#include <cstdlib>
#include <thread>

#include "mpi/ranks.hpp"

namespace test {
namespace {

TEST(Partition, RangesFollowTheRanks) {
  const int rank = my_rank(), ranks = rank_count();
  const weft::Partition range(MPI_COMM_WORLD, rank);
  EXPECT_EQ(range.size(), ranks * (ranks - 1) / 2);
  EXPECT_EQ(range.first(), rank * (rank - 1) / 2);
  EXPECT_EQ(range.local_size(), rank);
  if (rank > 0) {
    EXPECT_EQ(range.owner(range.first()), rank);
  }
  EXPECT_ERROR(range.owner(range.size()), ArgumentError, "is outside");
  EXPECT_EQ(weft::Partition::even(MPI_COMM_WORLD, ranks + 1).local_size(), rank == 0 ? 2 : 1);
  EXPECT_EQ(weft::Partition::even(MPI_COMM_WORLD, 3L * (ranks + 1), 3).local_size(),
            rank == 0 ? 6 : 3);
  EXPECT_ERROR(weft::Partition::even(MPI_COMM_WORLD, 4, 3), DimensionError,
               "no count of blocks of 3");
  EXPECT_TRUE(range == weft::Partition(MPI_COMM_WORLD, rank));
}

TEST(Partition, OutlivesItsCommunicatorAndMayGoOnAnyThread) {
  for (int round = 0; round < 3; ++round) {
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, my_rank() % 2, 0, &half);
    const std::int64_t duplicates_before = duplicates;
    auto range = std::make_unique<weft::Partition>(half, 1);
    MPI_Comm_free(&half);
    EXPECT_EQ(weft::sum(spread<double>(*range, std::vector<double>(range->size(), 2))),
              2 * range->ranks());
    const std::int64_t frees_before = frees;
    std::thread([&] { range.reset(); }).join();
    EXPECT_EQ(frees, frees_before);
    EXPECT_LE(duplicates - duplicates_before, round == 0 ? 1 : 0);
  }
}

TEST(Partition, GlobalIndicesPass32Bits) {
  const weft::Partition range(MPI_COMM_WORLD, 2'000'000'000);
  EXPECT_EQ(range.size(), std::int64_t{2'000'000'000} * range.ranks());
  EXPECT_EQ(range.owner(range.size() - 1), range.ranks() - 1);
}

TEST(Partition, ABadSizeOnOneRankIsAnErrorOnAll) {
  const bool last = is_last_rank();
  const std::string negative = from_last("Partition: the local size is -1");
  EXPECT_ERROR(weft::Partition(MPI_COMM_WORLD, last ? -1 : 1), DimensionError, negative);
  EXPECT_ERROR(weft::Partition(MPI_COMM_WORLD, last ? 1LL << 31 : 1), LimitError, "32 bits");
  EXPECT_ERROR(weft::Partition(MPI_COMM_NULL, 1), ArgumentError, "MPI_COMM_NULL");
  if (rank_count() > 1) {
    EXPECT_ERROR(weft::Partition::even(MPI_COMM_WORLD, last ? 5 : 4), ArgumentError,
                 "the size is 4 on one rank and 5 on another");
  }
}

TEST(Collectively, AnErrorHasOneTypeOnAllRanks) {
  const weft::Partition range(MPI_COMM_WORLD, 1);
  const bool last = is_last_rank();
  const auto raise = [&](const auto& error) {
    weft::collectively(range, [&] {
      if (last) throw error;  // NOLINT(misc-throw-by-value-catch-by-reference)
    });
  };
  const std::string foreign = from_last("mine"), file = from_last("a.mtx:7: bad");
  EXPECT_ERROR(raise(std::logic_error("mine")), Error, foreign);
  EXPECT_EQ(message_of<weft::FileError>([&] { raise(weft::FileError("a.mtx", 7, "bad")); }), file);
  EXPECT_ERROR(raise(weft::NoDeviceError("none", 100)), NoDeviceError, "none");
  EXPECT_EQ(weft::collectively(range, [count = 6]() mutable { return ++count; }), 7);
}

TEST(DistributedVector, ReductionsSpanTheRanks) {
  for (const auto& range : partitions_of(4)) {
    auto x = spread<double>(range, {1, -2, 2, -4}), y = spread<double>(range, {1, 1, 1, 2});
    EXPECT_THAT((std::vector{weft::dot(x, y), weft::sum(x), weft::min(x), weft::max(x),
                             weft::norm1(x), weft::norm_inf(x)}),
                ElementsAre(-7, -3, -4, 2, 9, 4));
    EXPECT_DOUBLE_EQ(weft::norm2(x), 5);
    weft::scale(1e200, x);
    EXPECT_DOUBLE_EQ(weft::norm2(x), 5e200);
    weft::copy(y, x);
    weft::axpy(2, y, x);
    weft::axpby(1, x, -1, y);
    EXPECT_EQ(weft::sum(y), 10);
    weft::fill(x, 0.5);
    EXPECT_EQ(weft::sum(weft::copy_to(weft::Serial{}, x)), 2);
    EXPECT_THAT(weft::norm2(spread<double>(range, {inf, 1, 1, nan})), IsNan());
  }
}

TEST(DistributedVector, WrongSizesAreErrorsOnAllRanks) {
  const weft::Partition range(MPI_COMM_WORLD, 2), other(MPI_COMM_WORLD, 3);
  Vector<> own(space(), is_last_rank() ? 1 : 2);
  EXPECT_ERROR((weft::DistributedVector<double, Space>(range, std::move(own))), DimensionError,
               "the local vector has 1 elements");
  EXPECT_FALSE(own.empty());  // NOLINT(bugprone-use-after-move)
  const weft::DistributedVector<double, Space> x(space(), range), y(space(), other);
  EXPECT_ERROR(weft::dot(x, y), DimensionError, "elements of x, but");
}

TEST(HaloExchange, BringsAnyElementsInTheirOrder) {
  const int rank = my_rank();
  const std::vector<std::int32_t> wanted{99, rank, 50, 0, 50, 75 - rank};
  for (const auto& range : partitions_of(100)) {
    weft::HaloExchange<double, Space> halo(space(), range, on_space(wanted));
    for (const unsigned seed : {1, 2}) {
      const auto whole = random_values(100, seed);
      auto x = spread(range, whole);
      halo.start(x);
      weft::fill(x, nan);
      const auto fetched = to_host(halo.finish());
      EXPECT_EQ(fetched.size(), wanted.size());
      for (std::size_t i = 0; i < fetched.size(); ++i) EXPECT_EQ(fetched[i], whole[wanted[i]]);
    }
    if (const char* told = std::getenv("WEFT_MPI_DEVICE_BUFFERS")) {
      EXPECT_EQ(halo.uses_device_buffers(), !weft::HostSpace<Space> && *told == '1');
    }
  }
}

TEST(HaloExchange, CarriesMessagesTooLargeToBeSentEagerly) {
  const auto range = weft::Partition::even(MPI_COMM_WORLD, 200'000);
  Vector<std::int64_t> everything(space(), range.size());
  weft::iota(everything);
  weft::HaloExchange<double, Space> halo(space(), range, everything);
  RecordProperty("uses_device_buffers", halo.uses_device_buffers() ? 1 : 0);
  for (const unsigned seed : {1, 2, 3}) {
    const auto whole = random_values(range.size(), seed);
    halo.start(spread(range, whole));
    EXPECT_TRUE(same_bits(to_host(halo.finish()), whole));
  }
}

TEST(HaloExchange, TwoMayBeUnderWayInAnyOrder) {
  const weft::Partition range(MPI_COMM_WORLD, 1);
  const int next = (range.rank() + 1) % range.ranks();
  weft::HaloExchange<int, Space> first(space(), range, vector_of<int>({next})),
      second(space(), range, vector_of<int>({next}));
  const auto x = vector_of<int>({range.rank()}), y = vector_of<int>({100 + range.rank()});
  if (range.rank() % 2 == 0) first.start(x);
  second.start(y);
  if (range.rank() % 2 == 1) first.start(x);
  EXPECT_ERROR(first.start(x), ArgumentError, "start came twice");
  EXPECT_THAT(to_host(first.finish()), ElementsAre(next));
  EXPECT_THAT(to_host(second.finish()), ElementsAre(100 + next));
  EXPECT_ERROR(first.finish(), ArgumentError, "no start");
}

TEST(HaloExchange, ABadIndexOnOneRankIsAnErrorOnAll) {
  const weft::Partition range(MPI_COMM_WORLD, 1);
  const auto wanted = vector_of<std::int64_t>({0, is_last_rank() ? -7 : 0});
  EXPECT_ERROR((weft::HaloExchange<double, Space>(space(), range, wanted)), ArgumentError,
               "[1] is -7");
}

}  // namespace
}  // namespace test
