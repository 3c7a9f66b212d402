#include "waiting_line.hpp"

#include <algorithm>
#include <optional>

namespace roofcast::workloads::jobs {

WaitingLine::WaitingLine(std::size_t asks, std::vector<int> ask_of_job)
    : ask_of_job_(std::move(ask_of_job)), slot_of_job_(ask_of_job_.size()), lines_(asks) {
  for (JobId job = 0; job < ask_of_job_.size(); ++job) {
    if (ask_of_job_[job] < 0) continue;
    std::vector<JobId>& jobs = lines_[ask_of_job_[job]].jobs;
    slot_of_job_[job] = static_cast<std::uint32_t>(jobs.size());
    jobs.push_back(job);
  }
  for (Line& line : lines_) line.estimates = MinTree<Seconds>(line.jobs.size());
}

void WaitingLine::add(JobId job, Seconds estimate) {
  Line& line = lines_[ask_of(job)];
  line.estimates.set(slot_of_job_[job], estimate);
  if (line.first == no_job) active_.push_back(ask_of(job));
  line.first = std::min(line.first, job);
}

void WaitingLine::remove(JobId job) {
  Line& line = lines_[ask_of(job)];
  line.estimates.set(slot_of_job_[job], never);
  if (line.first == job) line.first = first_within(ask_of(job), std::numeric_limits<Seconds>::max());
  if (line.first == no_job) std::erase(active_, ask_of(job));
}

Seconds WaitingLine::estimate_of(JobId job) const {
  return lines_[ask_of(job)].estimates.at(slot_of_job_[job]);
}

JobId WaitingLine::first_within(int ask, Seconds estimate) const {
  const Line& line = lines_[ask];
  const std::optional<std::size_t> slot = line.estimates.find_first(estimate);
  return slot ? line.jobs[*slot] : no_job;
}

}  // namespace roofcast::workloads::jobs
