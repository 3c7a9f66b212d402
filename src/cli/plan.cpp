#include <memory>
#include <ostream>

#include "outputs.hpp"
#include "roofcast/report/planning.hpp"
#include "roofcast/report/shown_scenario.hpp"
#include "study_arguments.hpp"

namespace roofcast::cli {
namespace {

constexpr OutputOption plan_option{"--out", "best.yaml", ".yaml .yml .json"};

struct PlanArguments : StudyArguments {
  std::vector<std::string> vary;
  std::string out;
  std::string html;
  bool exhaustive = false;
};

Status plan_scenario(const PlanArguments& arguments, const Console& console) {
  const ScenarioInput input = arguments.read(console);
  const std::vector<Axis> vary = axes_of(arguments.vary);
  Outputs outputs;
  outputs.protect(input.files(vary));
  const auto plan_file = outputs.claim(plan_option, arguments.out);
  const auto page_file = outputs.claim(html_option, arguments.html);

  analysis::Planning planning;
  arguments.work(console, [&](const analysis::OnProgress& progress) {
    planning = analysis::plan(input.study, {vary, arguments.exhaustive, progress});
  });

  if (page_file)
    outputs.add(*page_file, report::planning_page(
                                planning, report::shown_with_plan(input.shown(), planning, input.folder())));
  if (plan_file && !planning.plans.empty())
    outputs.add(*plan_file, report::plan_yaml(planning.plans.front(),
                                              std::filesystem::absolute(arguments.out).parent_path()));
  outputs.commit();

  console.out << (arguments.json ? report::planning_json(planning)
                                 : report::planning_text(planning, console.terminal.out));
  for (const std::string& warning : planning.warnings) console.warn(warning);
  if (planning.plans.empty()) {
    if (plan_file) console.warn("There is no plan, so " + arguments.out + " is not written.");
    if (arguments.json) console.tell("infeasible", report::Tone::alarm, *planning.infeasible);
    return Status::infeasible;
  }
  for (const std::string& warning : planning.plans.front().result.warnings) console.warn(warning);
  return Status::answered;
}

}  // namespace

Action plan_command(Options options) {
  const auto arguments = std::make_shared<PlanArguments>();
  options.describe(
      "plan", "Find the cheapest set-ups that meet an SLO, a deadline or a budget",
      "  roofcast plan service.yaml --set workload.requests.growth=3 --set workload.slo.ttft=2s\n"
      "  roofcast plan job.yaml --set plan.deadline=30d --vary workload.precision=bf16,fp8 --out best.yaml");
  arguments->declare_with_threads(options);
  options.repeated("--vary", "KEY=V1,V2", arguments->vary,
                   "Try each of these values too, as under plan.vary");
  options.option("--out", "FILE", arguments->out, "Write the best plan as a scenario");
  options.flag("--exhaustive", arguments->exhaustive,
               "Simulate every candidate, to check the pruning; it is slow");
  declare_html(options, arguments->html);
  return [arguments](const Console& console) { return plan_scenario(*arguments, console); };
}

}  // namespace roofcast::cli
