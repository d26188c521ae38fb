// Holds the whole command to --max-memory-bytes. What a format or a preconditioner will take can't
// be told beforehand, so the command has its own operator new, which counts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace command {

/// From now on, an allocation fails if it would take the arrays on the host past `bytes`.
void set_memory_limit(std::int64_t bytes);

/// Why an allocation has failed, if the limit was the cause.
[[nodiscard]] std::optional<std::string> memory_refusal();

/// Throws weft::LimitError if `bytes`, which `what` take, are past the limit.
void require_memory(double bytes, const std::string& what);

}  // namespace command
