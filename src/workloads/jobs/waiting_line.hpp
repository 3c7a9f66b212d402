// The jobs that wait, by what they ask for. Finding the first that would end in time costs the logarithm of
// their number, so a queue that grows without end does not slow the run.
#pragma once

#include <vector>

#include "../common/min_tree.hpp"
#include "free_space.hpp"

namespace roofcast::workloads::jobs {

// What like jobs ask for.
struct Ask {
  std::vector<Shape> shapes;         // by pool
  std::vector<double> time_factors;  // by pool: on a job's estimate
  int thousandths = whole_accelerator;
  std::vector<int> pinned;  // empty: any nodes
};

class WaitingLine {
 public:
  // `ask_of_job` is -1 for a job that will never wait.
  WaitingLine(std::size_t asks, std::vector<int> ask_of_job);

  void add(JobId job, Seconds estimate);
  void remove(JobId job);
  std::size_t jobs() const { return ask_of_job_.size(); }
  int ask_of(JobId job) const { return ask_of_job_[job]; }
  Seconds estimate_of(JobId job) const;

  // Those with a job that waits, in no order.
  const std::vector<int>& asks() const { return active_; }
  JobId first(int ask) const { return lines_[ask].first; }
  // Or no_job.
  JobId first_within(int ask, Seconds estimate) const;

 private:
  struct Line {
    std::vector<JobId> jobs;     // all that will ever be in it
    MinTree<Seconds> estimates;  // of those; `never` for one that does not wait
    JobId first = no_job;
  };

  std::vector<int> ask_of_job_;
  std::vector<std::uint32_t> slot_of_job_;
  std::vector<Line> lines_;
  std::vector<int> active_;
};

}  // namespace roofcast::workloads::jobs
