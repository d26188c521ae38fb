#pragma once

#include <cstdint>
#include <memory>

#include "signatures.hpp"
#include "source.hpp"

namespace weft::detail::io {

/// What compressed data expands to, or the one matrix in an archive. A build without libarchive
/// throws a Fault that says so.
[[nodiscard]] std::unique_ptr<Source> unpack(std::unique_ptr<Source> packed, const Packing& packing,
                                             std::int64_t max_filler_bytes);

}  // namespace weft::detail::io
