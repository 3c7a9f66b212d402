// A child process, which outlives neither this object nor a signal that ends its parent.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "roofcast/os/ending.hpp"

namespace roofcast::os {

struct Launch {
  std::string program;             // a name without a slash is looked for on the PATH
  std::vector<std::string> words;  // with the name that it goes by first
  int input = 0;                   // descriptors of this process
  int output = 1;
  std::chrono::milliseconds grace{0};  // between SIGTERM and SIGKILL, when it must be stopped
};

// One of the two is known.
struct Exit {
  std::optional<int> status;
  std::optional<int> signal;
};

class Process {
 public:
  // Throws std::system_error where it cannot be started.
  explicit Process(Launch launch);

  // Call it at most once.
  Exit wait();

 private:
  void stop(std::chrono::milliseconds grace) const;

  pid_t id_ = 0;  // 0 once it has been waited for
  std::optional<Cleanup> stopper_;
};

// A name that starts the very program that runs, even if its file has been replaced.
std::filesystem::path own_program();

}  // namespace roofcast::os
