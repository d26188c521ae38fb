#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace weft::detail::io {

/// Something wrong with the input, found by code that doesn't know where in which file it is. A
/// caller that knows turns it into a FileError.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A Fault that becomes a LimitError.
class LimitFault : public Fault {
 public:
  using Fault::Fault;
};

/// Why the last system call failed.
inline std::string system_cause() { return std::generic_category().message(errno); }

}  // namespace weft::detail::io
