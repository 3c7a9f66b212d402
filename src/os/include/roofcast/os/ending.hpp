// A signal ends the process without running destructors. What must not outlive the process is listed here.
#pragma once

#include <cstdint>
#include <functional>

namespace roofcast::os {

// For `main` alone. From here on SIGINT, SIGTERM and SIGHUP run every Cleanup before they end the process,
// unless they were ignored, as under nohup. A closed pipe and a file-size limit become errors of the write.
void guard_process();

// For a server, whose way to stop is a signal: it then exits with 0.
void stop_normally_on_signals();

// Runs every Cleanup and dies of the signal, so that a shell sees why.
[[noreturn]] void end_by(int signal);

// For the end of `main`, so that a signal that has just come is not outrun.
void end_if_signalled();

// While one lives, a signal waits. If one has come already, making this ends the process. Keep it brief.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

// Runs `undo` once: when this ends, or before a signal ends the process. Make it under the same Uninterrupted
// as what it undoes. `undo` may run on another thread, always uninterrupted, and must not throw.
class Cleanup {
 public:
  Cleanup(const Uninterrupted& since_making, std::function<void()> undo);
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

 private:
  std::uint64_t ticket_;
};

}  // namespace roofcast::os
