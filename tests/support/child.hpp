#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace test {

/// Whether `check` holds in a forked child, which then calls `exit`. One that hangs fails.
template <class Check>
bool holds_in_child(const Check& check) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    // It leaves before the leak check, which would find what the parent's other threads held.
    static bool holds = false;
    std::atexit([] { _exit(holds ? 0 : 1); });
    holds = check();
    std::exit(1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace test
