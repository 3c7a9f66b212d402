// A workload of `kind: replay`.
#pragma once

#include <span>
#include <string>

#include "roofcast/formats/part.hpp"
#include "roofcast/spec/replay.hpp"

namespace roofcast::formats {

// Reads every key but `kind`, and rejects the rest.
ReplayWorkload read_replay(Fields& workload, const Catalog& catalog, Notes& notes);

// Where settings will change the cluster of a replay that has no `recorded_on`, the scenario with its cluster
// as written under that key: a setting asks what if, and does not move the recording. Otherwise `scenario`.
Value with_recording_pinned(const Value& scenario, std::span<const std::string> settings,
                            const Catalog& catalog);

}  // namespace roofcast::formats
