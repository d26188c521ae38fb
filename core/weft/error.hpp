// Everything that weft throws. A message names the operation and the values at fault.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace weft {

/// The base of all of weft's exceptions.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A size is negative, or the operands' sizes disagree.
class DimensionError : public Error {
 public:
  using Error::Error;
};

/// An argument can't be used: a null pointer, overlapping operands, an option out of range.
class ArgumentError : public Error {
 public:
  using Error::Error;
};

/// The index arrays of a sparse matrix don't describe a matrix of its shape.
class StructureError : public Error {
 public:
  using Error::Error;
};

/// A size doesn't fit the type that must hold it, or passes a limit that the caller can raise.
class LimitError : public Error {
 public:
  using Error::Error;
};

/// Host or device memory ran out.
class OutOfMemoryError : public Error {
 public:
  using Error::Error;
};

/// A file can't be opened, understood or written. The message is `name:line: cause`.
class FileError : public Error {
 public:
  FileError(const std::string& name, std::int64_t line, const std::string& cause)
      : Error((line > 0 ? name + ":" + std::to_string(line) : name) + ": " + cause), line_(line) {}

  /// Counted from 1, or 0 if the fault lies in no single line.
  [[nodiscard]] std::int64_t line() const noexcept { return line_; }

 private:
  std::int64_t line_;
};

/// A preconditioner or a factorisation met a diagonal entry that it can't divide by.
class PivotError : public Error {
 public:
  PivotError(const std::string& message, std::int64_t row) : Error(message), row_(row) {}

  /// Counted from 0.
  [[nodiscard]] std::int64_t row() const noexcept { return row_; }

 private:
  std::int64_t row_;
};

/// A call into CUDA or one of its libraries failed.
class CudaError : public Error {
 public:
  CudaError(const std::string& message, int code) : Error(message), code_(code) {}

  /// The `cudaError_t`, or the status of the library that the message names.
  [[nodiscard]] int code() const noexcept { return code_; }

 private:
  int code_;
};

/// There is no such GPU, or no driver that can run this build.
class NoDeviceError : public CudaError {
 public:
  using CudaError::CudaError;
};

}  // namespace weft
