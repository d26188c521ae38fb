// The limits of a container or a batch job, from a made-up /sys/fs/cgroup.
#include <weft/space/detail/control_group.hpp>

#include <limits>

#include "support/files.hpp"

namespace test {
namespace {

class ControlGroup : public InFolder {
 protected:
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  }
  void set(const std::string& name, const std::string& limit) const {
    write("sys/fs/cgroup/" + name, limit + "\n");
  }

  [[nodiscard]] std::int64_t limit_for(const std::string& groups) const {
    write("proc/self/cgroup", groups);
    return weft::detail::memory_quota(folder.c_str());
  }
  [[nodiscard]] int cores_for(const std::string& groups) const {
    write("proc/self/cgroup", groups);
    return weft::detail::cpu_quota(folder.c_str());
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

TEST_F(ControlGroup, TheLeastCpuQuotaOfItsAncestorsHolds) {
  constexpr int unlimited = std::numeric_limits<int>::max();
  EXPECT_EQ(cores_for(""), unlimited);
  set("pods/a:b/cpu.max", "max 100000");
  set("pods/cpu.max", "250000 100000");
  EXPECT_EQ(cores_for("0::/pods/a:b\n"), 3);
  set("pods/a:b/cpu.max", "10000 100000");
  EXPECT_EQ(cores_for("0::/pods/a:b\n"), 1);

  // A container sees its own group at the top of the mount.
  const std::string groups = "5:cpuset:/other\n4:cpu,cpuacct:/docker/x\n";
  set("cpu/cpu.cfs_period_us", "50000");
  set("cpu/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(cores_for(groups), unlimited);
  set("cpu/cpu.cfs_quota_us", "200000");
  EXPECT_EQ(cores_for(groups), 4);
}

}  // namespace
}  // namespace test
