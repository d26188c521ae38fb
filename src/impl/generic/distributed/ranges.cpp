#include <weft/distributed/detail/ranges.hpp>

#include <algorithm>
#include <numeric>

#include <weft/detail/checks.hpp>

namespace weft::detail::distributed {

Ranges::Ranges(const Communicator& comm, std::int64_t local_size) : comm_(&comm) {
  const auto firsts = together(comm, [&] {
    if (local_size < 0) fail<DimensionError>("Partition: the local size is ", local_size);
    if (local_size >= highest<std::int32_t>) {
      fail<LimitError>("Partition: the local size is ", local_size,
                       ", but local indices have 32 bits; use more ranks");
    }
    return std::make_shared<std::vector<std::int64_t>>(static_cast<std::size_t>(ranks()) + 1);
  });
  comm.all_gather(local_size, firsts->data() + 1);
  std::partial_sum(firsts->begin(), firsts->end(), firsts->begin());
  firsts_ = firsts;
}

int Ranges::owner(std::int64_t index) const {
  if (index < 0 || index >= size())
    fail<ArgumentError>("Partition: index ", index, " is outside 0..", size() - 1);
  return static_cast<int>(std::ranges::upper_bound(*firsts_, index) - firsts_->begin() - 1);
}

Ranges with_firsts(const Ranges& like, FunctionRef<std::int64_t(int)> first_of) {
  auto firsts = std::make_shared<std::vector<std::int64_t>>();
  for (int rank = 0; rank <= like.ranks(); ++rank) firsts->push_back(first_of(rank));
  Ranges ranges = like;
  ranges.firsts_ = std::move(firsts);
  return ranges;
}

void check_same_partition(const char* op, const char* a_name, const Ranges& a, const char* b_name,
                          const Ranges& b) {
  if (a == b) return;
  if (a.size() != b.size())
    fail<DimensionError>(op, ": there are ", a.size(), " ", a_name, ", but ", b.size(), " ",
                         b_name);
  fail<DimensionError>(op, ": the ", a_name, " and the ", b_name,
                       " are spread differently over the ranks; make them from one Partition");
}

}  // namespace weft::detail::distributed
