// The memory limit of a container or a batch job, from a made-up /sys/fs/cgroup.
#include "../../src/io/control_group.hpp"

#include <limits>
#include <sstream>

#include "host/matrix_market_support.hpp"

namespace test {
namespace {

class ControlGroup : public InFolder {
 protected:
  void set(const std::string& name, const std::string& limit) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << limit << '\n';
  }

  [[nodiscard]] std::int64_t limit_for(const std::string& lines) const {
    std::istringstream groups(lines);
    return weft::detail::io::control_group_limit(groups, folder);
  }
};

TEST_F(ControlGroup, APathMayHaveColons) {
  set("pods/a.slice:cri-containerd:1f/memory.max", "5000");
  EXPECT_EQ(limit_for("0::/pods/a.slice:cri-containerd:1f\n"), 5000);
  set("memory/a.slice:cri-containerd:1f/memory.limit_in_bytes", "6000");
  EXPECT_EQ(limit_for("5:pids:/\n4:memory:/a.slice:cri-containerd:1f\n0::/\n"), 6000);
}

TEST_F(ControlGroup, ControllersMayShareAMount) {
  set("cpu,memory/job/memory.limit_in_bytes", "7000");
  EXPECT_EQ(limit_for("3:cpu,memory:/job\n"), 7000);
  set("memory/other/memory.limit_in_bytes", "8000");
  EXPECT_EQ(limit_for("3:memory,hugetlb:/other\n"), 8000);
}

TEST_F(ControlGroup, TheLeastLimitOfItsAncestorsHolds) {
  set("job/step/task/memory.max", "max");
  set("job/step/memory.max", "9000");
  set("job/memory.max", "4000");
  EXPECT_EQ(limit_for("0::/job/step/task\n"), 4000);
  EXPECT_EQ(limit_for("2:cpu:/job:memory:\n0::/\n"), std::numeric_limits<std::int64_t>::max());
}

}  // namespace
}  // namespace test
