// What to change when a job's layout does not divide its model, its batch or the cluster.
#pragma once

#include <string>

#include "job.hpp"

namespace roofcast::workloads::training {

// The nearest batches and layouts that do, as the suggestion of an InputError.
std::string suggestion_for(const Job& job, int ranks, int domain);

}  // namespace roofcast::workloads::training
