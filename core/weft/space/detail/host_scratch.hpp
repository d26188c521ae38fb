#pragma once

#include <cstddef>

namespace weft::detail {

/// Host scratch memory for one call. Each thread keeps the blocks that it last used, so in steady
/// state nothing is allocated. Unlike `gpu::Scratch`, these objects may nest.
class HostScratch {
 public:
  explicit HostScratch(std::size_t bytes);
  HostScratch(const HostScratch&) = delete;
  HostScratch& operator=(const HostScratch&) = delete;
  ~HostScratch();

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data_);
  }

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace weft::detail
