// Runs the probes on this machine.
#pragma once

#include <string>

#include "command.hpp"
#include "roofcast/os/output_file.hpp"

namespace roofcast::cli {

struct ProbeChoices {
  std::string storage;  // a folder, or empty
  bool quick = false;
  int threads = 0;  // of the host probe; 0 is all
};

// The CUDA probe where it is installed and finds a GPU, and otherwise the host probe. Returns the report,
// which is saved at once in `file`, so that no later failure costs the measurements.
std::string run_probe(const ProbeChoices& choices, const os::OutputFile& file, const Console& console);

}  // namespace roofcast::cli
