#pragma once

#include <string>

#include <weft/error.hpp>

namespace weft {

/// A call into MPI failed. Unlike other errors, this one may be seen by one rank alone.
class MpiError : public Error {
 public:
  MpiError(const std::string& message, int code) : Error(message), code_(code) {}

  [[nodiscard]] int code() const noexcept { return code_; }

 private:
  int code_;
};

}  // namespace weft
