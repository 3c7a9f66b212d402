// The links that a group of ranks loads when it communicates, whatever the operation and its size.
#pragma once

#include <span>
#include <vector>

#include "roofcast/hardware/topology.hpp"

namespace roofcast::costs {

enum class Pattern : std::uint8_t {
  // Inside a domain of g members, each sends (g - 1) / g bytes round. Each domain sends one byte to the next,
  // over the NICs of all its members.
  rings,
  // Each of n members sends 1 / n bytes to each other.
  all_pairs,
};

struct GroupSize {
  int ranks = 0;
  int domains = 0;
  int largest_domain = 0;
};

// Appends the links' loads, unmerged and at wire rates. `ranks` ascend.
GroupSize trace_routes(const hardware::Topology& topology, std::span<const hardware::Rank> ranks,
                       Pattern pattern, hardware::Route& inside, hardware::Route& across);

struct Footprint {
  Footprint(const hardware::Topology& topology, std::span<const hardware::Rank> ranks, Pattern pattern,
            bool ideal_links);

  // Of one link for each byte of each part of the pattern, with the protocol's overhead.
  struct Load {
    hardware::ResourceId resource = 0;
    double inside = 0;
    double across = 0;
  };
  // The same in seconds, on a link that is the slowest for some mix of the two.
  struct Limit {
    double inside = 0;
    double across = 0;
    Cause cause = Cause::network;
  };

  GroupSize size;
  std::vector<Load> loads;  // one for each resource
  std::vector<Limit> limits;
  bool ideal = false;
  bool switched = false;     // every domain's members meet in a scale-up switch
  int torus_dimensions = 0;  // 0: not a torus
  Cause inside_cause = Cause::scale_up;
  const LinkConstants* link = nullptr;  // the topology's cluster holds these
  const NetworkConstants* network = nullptr;
};

}  // namespace roofcast::costs
