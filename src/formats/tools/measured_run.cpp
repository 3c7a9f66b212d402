#include "roofcast/formats/measured_run.hpp"

#include <fmt/format.h>

#include <string>
#include <variant>
#include <vector>

#include "roofcast/formats/part.hpp"
#include "roofcast/formats/scenario_file.hpp"
#include "roofcast/formats/spelling.hpp"
#include "roofcast/formats/text_file.hpp"
#include "serving_benchmark.hpp"
#include "step_times.hpp"

namespace roofcast::formats {
namespace {

// The job with its bases merged, and the keys of its workload.
struct RunJob {
  Value whole;
  Field workload;
  Value keys;
};

RunJob job_of_kind(std::string_view kind, std::string_view what, const Value& job, const Origin& origin,
                   const Catalog& catalog) {
  if (job.is_null())
    throw InputError(origin, fmt::format("{} does not record its hardware or parallelism", what),
                     fmt::format("add --job with a {} scenario that describes them", kind));
  const Value whole = resolve_part(Field(job), std::nullopt, catalog).written;
  const Field workload = Fields(Field(whole)).at("workload");
  const Value keys = resolve_part(workload, std::nullopt, catalog).written;
  if (const Value* own = keys.find("kind"); own == nullptr || folded(own->text()) != kind)
    workload.fail(fmt::format("the job of {} must be of kind {}", what, kind));
  return {whole, workload, keys};
}

// The profile that it names may be the one that is about to be made.
template <class Workload>
Workload workload_in(const Value& scenario, const Catalog& catalog) {
  const std::vector<std::string> settings{"cluster.calibration=null"};
  return std::get<Workload>(read_scenario(scenario, catalog, settings).workload);
}

// The catalog's name for `meta-llama/Llama-3.1-8B-Instruct`, if it has one.
std::optional<std::string_view> model_named(std::string name, const Catalog& catalog) {
  name = folded(name.substr(name.rfind('/') + 1));
  if (name.starts_with("meta-")) name.erase(0, name.find('-') + 1);
  for (; !name.empty(); name.erase(name.rfind('-') == std::string::npos ? 0 : name.rfind('-')))
    if (const auto found = catalog.select(Section::models, name)) return found;
  return std::nullopt;
}

// The benchmark records the traffic and the result, and the job says what served it.
Case served_run(const ServingBenchmark& benchmark, const Origin& origin, const Value& scenario,
                const Catalog& catalog) {
  const RunJob job = job_of_kind("serving", "a vLLM benchmark", scenario, origin, catalog);
  Case run{.scenario = job.whole.with(
               {"workload", job.keys.with({"requests", benchmark.requests, origin}), job.workload.origin()}),
           .measured = benchmark.measured};
  const std::string model = workload_in<ServingWorkload>(run.scenario, catalog).model.name;
  const auto served = model_named(benchmark.model, catalog);
  if (served && catalog.select(Section::models, model) && *served != model)
    throw InputError(
        origin, fmt::format("it served {}, but the job's model is {}", in_quotes(benchmark.model), model),
        "give the scenario of this benchmark");
  return run;
}

Case trained_run(const StepTimes& steps, const Origin& origin, const Value& scenario,
                 const Catalog& catalog) {
  const RunJob job = job_of_kind("training", "a log of step times", scenario, origin, catalog);
  if (job.keys.find("global_batch") == nullptr)
    job.workload.fail("a step's time means nothing without its batch", "give the run's global_batch");
  const auto batch = static_cast<double>(workload_in<TrainingWorkload>(job.whole, catalog).global_batch);
  if (steps.global_batch.value_or(batch) != batch)
    throw InputError(
        origin, fmt::format("it ran a global batch of {}, but the job's is {}", *steps.global_batch, batch),
        "give the scenario of this run, not of the one that you plan");
  return {.scenario = job.whole, .measured = {{"metrics.step_time_s", steps.median.value, origin}}};
}

}  // namespace

std::optional<Case> parse_measured_run(std::string_view text, const std::filesystem::path& file,
                                       const Value& job, const Catalog& catalog, RunFigures figures) {
  const Origin origin = origin_of(file);
  std::optional<Case> run;
  if (const auto benchmark = parse_serving_benchmark(text, file)) {
    run = served_run(*benchmark, origin, job, catalog);
    if (figures == RunFigures::with_tails)
      run->measured.insert(run->measured.end(), benchmark->tails.begin(), benchmark->tails.end());
  } else if (const auto steps = parse_step_times(text, origin)) {
    run = trained_run(*steps, origin, job, catalog);
  } else {
    return std::nullopt;
  }
  run->id = file.filename().string();
  run->source = file.stem().string();
  return run;
}

}  // namespace roofcast::formats
