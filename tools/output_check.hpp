#pragma once

#include "command.hpp"

namespace command {

/// Throws for an output that can't be written, or that is an input or another output under any
/// name. Only a solve's result may replace its first guess. It changes no file.
void check_outputs(const Request& request);

/// Whether an output goes where the report would.
[[nodiscard]] bool takes_standard_output(const Request& request);

}  // namespace command
