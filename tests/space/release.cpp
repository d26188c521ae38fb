#include <future>
#include <memory>

#include "support/support.hpp"

namespace test {
namespace {

TEST(Release, DestroysItsObjectsFirstToLast) {
  std::promise<std::string> done;
  auto order = done.get_future();
  auto log = std::make_shared<std::string>();
  const auto noting = [&](char name) {
    return std::shared_ptr<void>(nullptr, [log, name](void* /*nothing*/) { *log += name; });
  };
  auto report = [log, promise = std::move(done)](void* /*nothing*/) mutable {
    promise.set_value(*log);
  };
  auto x = vector_of({1, 2});

  weft::release_after(space(), noting('a'), std::move(x), noting('b'), std::make_unique<int>(),
                      std::shared_ptr<void>(nullptr, std::move(report)));
  EXPECT_TRUE(x.empty());  // NOLINT(bugprone-use-after-move)
  const std::chrono::seconds patience(weft::HostSpace<Space> ? 0 : 20);
  ASSERT_EQ(order.wait_for(patience), std::future_status::ready);
  EXPECT_EQ(order.get(), "ab");
}

}  // namespace
}  // namespace test
