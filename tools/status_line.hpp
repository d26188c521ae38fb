#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

namespace command {

/// A line of progress on a terminal, which is rewritten a few times a second and gone at the end.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  [[nodiscard]] static bool is_visible() { return isatty(STDERR_FILENO) == 1; }

  void show(const std::string& text) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    std::fprintf(stderr, "\r%s\033[K", text.c_str());
    next_ = now + pause;
    shown_ = true;
  }

 private:
  static constexpr std::chrono::milliseconds pause{200};
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + pause;
  bool shown_ = false;
};

}  // namespace command
