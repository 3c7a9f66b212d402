// A listed job on given nodes: its own workload's simulation, alone and with slower links.
#pragma once

#include <map>
#include <optional>

#include "berth.hpp"
#include "fabric.hpp"
#include "roofcast/spec/job_queue.hpp"
#include "roofcast/workloads/run.hpp"

namespace roofcast::workloads::jobs {

// What a job is in some surroundings.
struct Figures {
  Seconds time = 0;
  Seconds latency = 0;  // this and the next two: of a service
  Seconds ttft = 0;
  double slo_attainment = 0;

  void add(const Figures& other, double weight);
};

// Gives a training job without a length one, and a checkpoint's `auto` its interval. Returns what it assumed.
std::vector<std::string> settle_choices(JobWork& work, const Berth& berth, const Site& site,
                                        const Context& context);

class ListedRun {
 public:
  // Throws InputError where the workload cannot be laid out on these nodes.
  ListedRun(const Site& site, JobWork work, Berth berth, const Context& context);

  // Nothing else is known where this is infeasible.
  const Prediction& alone() const { return alone_; }
  const JobWork& work() const { return work_; }
  Seconds time() const { return known_.at({0, 0}).time; }
  const std::vector<Load>& loads() const { return loads_; }
  // Interpolated between simulations, each of which is made when it is first needed.
  Figures at(Stretch stretch);
  // The runs of its parts, one after another: of a graph's stages, or else itself.
  std::vector<ListedRun*> stages(const Site& site);

 private:
  using Traffic = std::map<hardware::ResourceId, double>;

  const Figures& at_point(int uplinks, int storage);
  void add_whole_job(const TrainingWorkload& job, const hardware::Topology& topology, Traffic& traffic) const;
  void find_loads(const Site& site, const hardware::Topology& topology, const Traffic& traffic);

  JobWork work_;
  Berth berth_;
  const Context* context_;
  Prediction alone_;
  std::vector<Load> loads_;
  std::map<std::pair<int, int>, Figures> known_;
  std::vector<ListedRun> stages_;
};

}  // namespace roofcast::workloads::jobs
