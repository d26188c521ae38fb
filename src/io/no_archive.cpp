// Takes the place of archive.cpp in a build without libarchive.
#include <weft/detail/message.hpp>

#include "archive.hpp"
#include "fault.hpp"

namespace weft::detail::io {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the other definition keeps it
std::unique_ptr<Source> unpack(std::unique_ptr<Source> /*packed*/, const Packing& packing,
                               std::int64_t /*max_filler_bytes*/) {
  fail<Fault>("this is ", packing.name, ", and weft was built without libarchive; unpack it with ",
              packing.tool);
}

}  // namespace weft::detail::io
