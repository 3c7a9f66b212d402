// Measures this machine's processor, memory and storage.
#pragma once

#include <string>

#include "roofcast/probe/options.hpp"

namespace roofcast::probe {

// Returns the report as JSON, in the format of docs/probe.md. Throws ProbeError.
std::string probe_host(const Options& options);

}  // namespace roofcast::probe
