// Scenarios drawn from a seed, over every kind of workload and the cluster's features.
#pragma once

#include "dice.hpp"

namespace roofcast::drawn {

struct Machines {
  std::string yaml;
  int nodes = 0;
  int in_node = 0;  // accelerators
  std::string mode = "bare-metal";
  bool has_shared_storage = false;
  bool loses_nodes = false;
  std::vector<std::string> neighbors;
  std::vector<std::string> degraded;

  int ranks() const { return nodes * in_node; }
};

struct Work {
  std::string yaml;
  bool uses_storage = false;
  int submitted = 0;  // requests or jobs
  std::string chain;  // of a graph: those of its tasks that each wait for the one before
};

struct Case {
  std::string kind;
  Machines machines;
  Work work;
  std::string yaml;
};

Machines draw_machines(Dice& dice);
std::string draw_neighbor(Dice& dice, const std::string& resource, int nodes);
std::string draw_straggler(Dice& dice, int nodes);
Work draw_work(Dice& dice, const std::string& kind, const Machines& machines);

// Seeds take the five kinds in turn. It names files from the root of the checkout.
inline Case draw_case(Dice& dice, std::uint64_t seed) {
  const std::vector<std::string> kinds{"graph", "training", "serving", "replay", "jobs"};
  Case made{.kind = kinds[seed % kinds.size()], .machines = draw_machines(dice)};
  made.work = draw_work(dice, made.kind, made.machines);
  made.yaml = fmt::format("seed: {}\ntrials: {}\ncluster: {}\nworkload: {}\n", seed, dice.between(1, 4),
                          made.machines.yaml, made.work.yaml);
  return made;
}

}  // namespace roofcast::drawn
