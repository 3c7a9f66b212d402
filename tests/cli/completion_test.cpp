// What the program answers a shell. tests/python/test_completion.py types into real ones.
#include <set>
#include <sstream>

#include "cli/invoke.hpp"
#include "support/catch.hpp"

namespace {

using Offered = std::set<std::string>;

// With the first line, which says which paths fit.
Offered offered_after(const std::vector<std::string>& words) {
  std::string input;
  for (const std::string& word : words) input += word + '\0';
  const Reply reply = roofcast_with({"completion", "--answer"}, input);
  REQUIRE(reply.status == 0);
  Offered offered;
  std::istringstream lines(reply.out);
  for (std::string line; std::getline(lines, line);) offered.insert(line.substr(0, line.find('\t')));
  return offered;
}

TEST_CASE("completion offers every command and option that the help has") {
  Offered commands = offered_after({""});
  commands.erase("nothing");
  CHECK(commands.size() > 12);
  for (const std::string& command : commands) {
    const Reply help = roofcast_with({command, "--help"});
    REQUIRE(help.status == 0);
    Offered options{"nothing", "--help"};
    std::istringstream lines(help.out.substr(0, help.out.find("Examples:")));
    for (std::string line; std::getline(lines, line);) {
      const std::size_t start = line.find_first_not_of(' ');
      if (start < 12 && line.substr(start).starts_with("--"))
        options.insert(line.substr(start, line.find(' ', start) - start));
    }
    CHECK(offered_after({command, "--"}) == options);
  }
}

TEST_CASE("completion knows files, folders and names from the option") {
  CHECK(offered_after({"run", "--json", ""}) == Offered{"files"});
  CHECK(offered_after({"compare", "a.yaml", "b"}) == Offered{"files"});
  CHECK(offered_after({"validate", "--configs", ""}) == Offered{"folders"});
  CHECK(offered_after({"sweep", "--threads", ""}) == Offered{"nothing"});
  CHECK(offered_after({"fit", "k"}) == Offered{"nothing", "kernels"});
  CHECK(offered_after({"catalog", "mac"}) == Offered{"nothing", "machines"});
  CHECK(offered_after({"calibrate", "--accelerator", "h100-p"}) == Offered{"nothing", "h100-pcie"});
  CHECK(offered_after({"inspect", "gpt3"}) == Offered{"files", "gpt3-175b"});
  CHECK(offered_after({"inspect", ""}) == Offered{"files"});
  CHECK(offered_after({"nonsense", ""}) == Offered{"nothing"});
}

TEST_CASE("completion follows dotted keys, through the scenario that the line names") {
  const auto after = [](const std::string& scenario, const std::string& typed) {
    return offered_after({"sweep", "scenarios/" + scenario, "--vary", typed});
  };
  CHECK(after("absent.yaml", "workload.rec") ==
        Offered{"nothing", "workload.recompute=", "workload.recorded_on.", "workload.recorded_on="});
  CHECK(after("train-llama-70b.yaml", "workload.rec") == Offered{"nothing", "workload.recompute="});
  CHECK(after("train-llama-70b.yaml", "workload.kind=s") == Offered{"nothing", "workload.kind=serving"});
  CHECK(after("jobs/shared-fabric.yaml", "workload.jobs.") ==
        Offered{"nothing", "workload.jobs.0.", "workload.jobs.1.", "workload.jobs.2.", "workload.jobs.3."});
  CHECK(after("jobs/shared-fabric.yaml", "workload.jobs.2.workload.we") ==
        Offered{"nothing", "workload.jobs.2.workload.weights="});
  CHECK(after("", "cluster.nodes,workload.glo") ==
        Offered{"nothing", "cluster.nodes,workload.global_batch="});
  CHECK(after("", "cluster.virtualisation.mode=mig,mp") ==
        Offered{"nothing", "cluster.virtualisation.mode=mig,mps"});
  CHECK(after("", "cluster.network.rails=") ==
        Offered{"nothing", "cluster.network.rails=true", "cluster.network.rails=false"});
  CHECK(after("", "cluster.calibration=") == Offered{"files"});
  CHECK(after("", "no.such.1e99.") == Offered{"nothing"});
  CHECK(after("", "workload.sharding=$(ls),fs") == Offered{"nothing"});
}

}  // namespace
