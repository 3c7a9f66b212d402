// A listed job's nodes as a cluster of their own, in which none is lost.
#pragma once

#include <vector>

#include "roofcast/spec/job_queue.hpp"
#include "site.hpp"

namespace roofcast::workloads::jobs {

struct Berth {
  Berth(const Site& site, const ListedJob& job, const std::vector<int>& nodes);

  Cluster cluster;
  std::vector<int> leaf_of_node;  // counting the job's own leaves
  std::vector<int> leaves;        // those in the whole cluster
};

}  // namespace roofcast::workloads::jobs
