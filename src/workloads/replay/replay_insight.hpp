// A replay seen from inside: its timeline, its kernels and the loads of its links.
#pragma once

#include <memory>

#include "../insight/recorder.hpp"
#include "lowering.hpp"

namespace roofcast::workloads::replay {

// The lanes must outlive it.
std::unique_ptr<insight::Recorder> recorder_of_lanes(const Lanes& lanes, const InsightLimits& limits);

// `adds_turns`: the result has more waiting than the run, from hold_to_share().
void show_replay(const insight::Recorder& recorder, const Lanes& lanes, const Lowered& lowered, Duration time,
                 bool adds_turns, Insight& shown);

}  // namespace roofcast::workloads::replay
