#include "roofcast/analysis/pack.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <ostream>

#include "command.hpp"
#include "progress_bar.hpp"
#include "roofcast/report/packing.hpp"

namespace roofcast::cli {
namespace {

struct PackArguments {
  std::vector<std::string> scenarios;
  std::vector<std::string> cards;
  std::vector<std::string> settings;
  bool json = false;
};

analysis::Packings packings_of(const PackArguments& arguments, const Console& console) {
  std::vector<analysis::Service> services;
  services.reserve(arguments.scenarios.size());
  for (const std::string& file : arguments.scenarios)
    services.push_back({std::filesystem::path(file).stem().string(),
                        analysis::Study(formats::read_document(file), arguments.settings)});
  ProgressBar bar(console);
  return analysis::pack(services, arguments.cards, bar.callback());
}

Status pack_services(const PackArguments& arguments, const Console& console) {
  const analysis::Packings result = packings_of(arguments, console);
  console.out << (arguments.json ? report::packing_json(result)
                                 : report::packing_text(result, console.terminal.out));
  for (const std::string& warning : result.warnings) console.warn(warning);
  const bool one_holds = std::ranges::any_of(result.packings, [&](const analysis::Packing& packing) {
    return result.holds(packing, analysis::Company::typical);
  });
  return one_holds ? Status::answered : Status::infeasible;
}

}  // namespace

Action pack_command(Options options) {
  const auto arguments = std::make_shared<PackArguments>();
  options.describe("pack", "Fit several services on few GPUs, by MIG, MPS or time slicing",
                   "  roofcast pack services/*.yaml\n"
                   "  roofcast pack chat.yaml code.yaml --gpu vgpu:chat,code\n"
                   "  roofcast pack chat.yaml code.yaml --gpu mig:chat=4g.40gb,code=3g.40gb");
  options.arguments("SCENARIO", arguments->scenarios,
                    "A serving scenario with an SLO for each service, which takes its file's name");
  options.repeated("--gpu", "MODE:SERVICES", arguments->cards,
                   "One GPU of your own packing: whole, mig, mps, time-slice or vgpu, and its services");
  options.repeated("--set", "KEY=VALUE", arguments->settings, "Change one key of every service");
  options.json(arguments->json);
  return [arguments](const Console& console) { return pack_services(*arguments, console); };
}

}  // namespace roofcast::cli
