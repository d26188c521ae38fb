// `weft devices`: lists the execution spaces and the GPUs.
#include <cstdint>
#include <string>
#include <vector>

#include "command.hpp"
#include "spaces.hpp"

namespace command {
namespace {

std::string counted(int count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string resources(weft::Serial /*space*/) { return counted(1, "thread"); }
#if WEFT_HAS_OPENMP
std::string resources(weft::OpenMP space) { return counted(space.threads(), "thread"); }
#endif
#if WEFT_HAS_CUDA
std::string resources(weft::Cuda /*space*/) { return counted(weft::Device::count(), "GPU"); }

Record describe_gpu(weft::Device device) {
  Record gpu{{"device", std::int64_t{device.ordinal()}}};
  // One GPU that is full or taken by another process is no reason to hide the rest.
  try {
    const weft::DeviceProperties& has = weft::properties(device);
    gpu.insert(gpu.end(), {{"name", has.name},
                           {"compute_capability", std::to_string(has.compute_major) + "." +
                                                      std::to_string(has.compute_minor)},
                           {"multiprocessors", std::int64_t{has.multiprocessors}},
                           {"max_threads_per_block", std::int64_t{has.max_threads_per_block}},
                           {"max_threads_per_multiprocessor",
                            std::int64_t{has.max_threads_per_multiprocessor}},
                           {"shared_per_block_bytes", has.shared_bytes_per_block},
                           {"shared_per_block_opt_in_bytes", has.shared_bytes_per_block_opt_in},
                           {"shared_per_multiprocessor_bytes", has.shared_bytes_per_multiprocessor},
                           {"l2_bytes", has.l2_bytes}});
    const weft::MemoryUse memory = weft::memory_use(device);
    gpu.insert(gpu.end(), {{"total_memory_bytes", memory.total_bytes},
                           {"free_memory_bytes", memory.free_bytes},
                           {"pool_reserved_bytes", memory.pool_reserved_bytes},
                           {"pool_used_bytes", memory.pool_used_bytes}});
  } catch (const weft::Error& error) {
    gpu.emplace_back("error", error.what());
  }
  return gpu;
}
#endif

Record describe_space(const std::string& name) {
  try {
    const std::string detail =
        std::visit([](auto space) { return resources(space); }, choose_space(name));
    return {{"space", name}, {"available", true}, {"detail", detail}};
  } catch (const weft::Error& error) {
    return {{"space", name}, {"available", false}, {"detail", error.what()}};
  }
}

}  // namespace

Report devices(const Request& /*request*/) {
  Report report;
  report.add("version", WEFT_VERSION_STRING);
  report.add("default_space", std::visit([](auto space) { return space.name; }, choose_space("")));
  report.add("host_memory_bytes", weft::host_memory_limit());
  report.add_table("spaces",
                   {describe_space("serial"), describe_space("openmp"), describe_space("cuda")});

  std::vector<Record> gpus;
#if WEFT_HAS_CUDA
  gpus.reserve(weft::Device::count());
  for (int ordinal = 0; ordinal < weft::Device::count(); ++ordinal) {
    gpus.push_back(describe_gpu(weft::Device{ordinal}));
  }
#endif
  report.add_list("gpus", std::move(gpus));
  return report;
}

}  // namespace command
