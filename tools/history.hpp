// The residuals of a solve, as a table or a plot.
#pragma once

#include <string>
#include <vector>

namespace command {

/// Throws unless the path is empty, or ends in .csv or .svg.
void check_history_path(const std::string& path);

/// Writes the relative residual after 0, 1, 2, ... iterations, unless the path is empty.
void save_history(const std::string& path, const std::string& title,
                  const std::vector<double>& residuals);

}  // namespace command
