// What a probe is asked to do. The probes are C++17, so that nvcc builds them with no other library.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace roofcast::probe {

struct Options {
  std::filesystem::path out;      // replaced whole after each measurement; empty writes no file
  std::filesystem::path storage;  // the folder whose disk is measured; empty measures none
  bool quick = false;
  double seconds = 0;             // the time to aim for; 0 leaves it to `quick`
  int threads = 0;                // on the host; 0 is one for each core that this process may use
  std::vector<std::string> only;  // kinds of measurement; empty is all
  std::function<void(const std::string& line)> progress;
  std::function<bool()> interrupted;  // asked between measurements; the report is then not `complete`
};

// The probe cannot run at all, or cannot save. The message is for the user.
class ProbeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace roofcast::probe
