#include "study_arguments.hpp"

#include "progress_bar.hpp"
#include "roofcast/formats/axes.hpp"

namespace roofcast::cli {

void ScenarioArguments::declare(Options& options) {
  options.argument("SCENARIO", scenario, "A YAML or JSON file, or - for standard input");
  options.json(json);
  options.repeated("--set", "KEY=VALUE", settings, "Change one key: a dotted path and a YAML value");
}

ScenarioInput ScenarioArguments::read(const Console& console) const {
  return {scenario, analysis::Study(input_document(scenario, console), settings)};
}

void StudyArguments::declare_with_threads(Options& options) {
  declare(options);
  options.option("--threads", "N", threads, "Use this many; the default is one for each core");
}

int StudyArguments::thread_count() const {
  return threads.empty()
             ? 0
             : field_of(threads, "--threads").as<int>(formats::between(1, analysis::most_threads));
}

void StudyArguments::work(const Console& console,
                          const std::function<void(const analysis::OnProgress&)>& task) const {
  ProgressBar bar(console);
  analysis::with_threads(thread_count(), [&] { task(bar.callback()); });
}

std::vector<Axis> axes_of(const std::vector<std::string>& options) {
  std::vector<Axis> axes;
  axes.reserve(options.size());
  for (const std::string& option : options) axes.push_back(formats::parse_axis(option));
  return axes;
}

}  // namespace roofcast::cli
