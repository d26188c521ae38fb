// A copy of a CSR pattern, for the symbolic phases that run on the host.
#pragma once

#include <cstdint>

#include <weft/dense/copy.hpp>
#include <weft/sparse/detail/any_csr.hpp>

namespace weft::detail {

struct HostPattern {
  Vector<std::int64_t, Serial> offsets;
  Vector<std::int64_t, Serial> columns;

  [[nodiscard]] std::int64_t rows() const { return offsets.size() - 1; }
};

template <class T, class Space>
HostPattern pattern_on_host(const AnyCsr<T, Space>& A) {
  return A.visit([](auto csr) {
    return HostPattern{copy_to<std::int64_t>(Serial{}, csr.offsets()),
                       copy_to<std::int64_t>(Serial{}, csr.columns())};
  });
}

}  // namespace weft::detail
