// The arguments of the commands that take one scenario.
#pragma once

#include "command.hpp"
#include "inputs.hpp"
#include "roofcast/spec/plan.hpp"

namespace roofcast::cli {

struct ScenarioArguments {
  std::string scenario;
  std::vector<std::string> settings;
  bool json = false;

  void declare(Options& options);
  ScenarioInput read(const Console& console) const;
};

// Of those that predict many variants of it.
struct StudyArguments : ScenarioArguments {
  std::string threads;

  void declare_with_threads(Options& options);
  // Throws InputError for a bad --threads.
  int thread_count() const;
  // On the threads that were asked for, with a progress bar.
  void work(const Console& console, const std::function<void(const analysis::OnProgress&)>& task) const;
};

std::vector<Axis> axes_of(const std::vector<std::string>& options);

}  // namespace roofcast::cli
