#include "fleets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "roofcast/pricing/cost.hpp"
#include "roofcast/spec/cluster_facts.hpp"

namespace roofcast::analysis {
namespace {

constexpr int deepest_pipeline = 16;
// Pipelines only make room, so they are tried until this many layouts fit.
constexpr std::size_t enough_layouts = 2;

int width_of(const ServingParallelism& layout) { return std::max(layout.tensor, layout.expert); }

int divided_up(int whole, int part) { return (whole + part - 1) / part; }

std::string describe(const ServingParallelism& layout) {
  std::string text = fmt::format("tensor {}", layout.tensor);
  if (layout.pipeline > 1) text += fmt::format(" x pipeline {}", layout.pipeline);
  if (layout.expert > 1) text += fmt::format(", experts over {}", layout.expert);
  return text;
}

const ServingWorkload& service_of(const Variant& variant) {
  return std::get<ServingWorkload>(variant.scenario.workload);
}

// Narrowest first. A tensor group stays in one node, or in a domain that such groups fill.
std::vector<ServingParallelism> layouts_of(const Brief& brief, const Variant& variant) {
  const ServingWorkload& service = service_of(variant);
  const ServingParallelism own = service.servers.parallelism;
  if (service.prefill || own.expert > 1) return {own};
  const Pool& pool = variant.scenario.cluster.pools.front();
  const bool keeps_tensor = brief.grid.sets("workload.parallelism.tensor");
  const bool keeps_pipeline = brief.grid.sets("workload.parallelism.pipeline");
  std::vector<ServingParallelism> layouts{{keeps_tensor ? own.tensor : 1, keeps_pipeline ? own.pipeline : 1}};
  while (!keeps_tensor && 2 * layouts.back().tensor <= pool.node.accelerators)
    layouts.push_back({2 * layouts.back().tensor, layouts.back().pipeline});
  if (std::ranges::none_of(layouts, [&](const auto& layout) {
        return layout.tensor == own.tensor && layout.pipeline == own.pipeline;
      }))
    layouts.push_back(own);
  return layouts;
}

void set_prices(FleetKind& kind) {
  Scenario scenario = kind.variant->scenario;
  Pool& pool = scenario.cluster.pools.front();
  const auto rate_with = [&](int more_nodes) {
    pool.nodes += more_nodes;
    const std::optional<MoneyRate> rate = pricing::cost_of(scenario, {.metrics = ServingMetrics()}).rate;
    kind.priced = rate.has_value();
    return rate ? rate->value : node_count(scenario.cluster) * static_cast<double>(pool.node.accelerators);
  };
  const double own = rate_with(0);
  kind.node_rate = rate_with(1) - own;
  kind.fixed_rate = own - kind.node_rate * node_count(kind.variant->scenario.cluster);
}

int usable_of(int accelerators, int width) {
  return width < accelerators ? accelerators / width * width : accelerators;
}

// A lost node may hold either side, so the prefill replicas that the scenario asks for get spares too.
void add_prefill(const ReplicaSet& prefill, int spare_nodes, int in_node, int width, FleetKind& kind) {
  constexpr std::string_view key = "workload.disaggregation.prefill.replicas";
  int replicas = prefill.replicas.value_or(0);
  if (spare_nodes > 0 && prefill.replicas) {
    kind.without_prefill_spares = {fmt::format("{}={}", key, replicas)};
    replicas += spare_nodes * replicas_on_node(prefill.parallelism, in_node);
    kind.set.push_back(fmt::format("{}={}", key, replicas));
  }
  kind.other_ranks =
      width * divided_up(replicas * width_of(prefill.parallelism) * prefill.parallelism.pipeline, width);
}

FleetKind kind_of(const Brief& brief, const Variant& variant, const ServingParallelism& layout) {
  const ServingWorkload& service = service_of(variant);
  const ServingParallelism& own = service.servers.parallelism;
  const int in_node = variant.scenario.cluster.pools.front().node.accelerators;
  const int width = width_of(layout);
  FleetKind kind{
      .variant = &variant,
      .set = variant.set,
      .layout = describe(layout),
      .replicas_key = service.prefill ? "workload.disaggregation.decode.replicas" : "workload.replicas",
      .replica_ranks = width * layout.pipeline,
      .usable_in_node = usable_of(in_node, width)};
  if (layout.tensor != own.tensor)
    kind.set.push_back(fmt::format("workload.parallelism.tensor={}", layout.tensor));
  if (layout.pipeline != own.pipeline)
    kind.set.push_back(fmt::format("workload.parallelism.pipeline={}", layout.pipeline));
  const int spare_nodes = variant.scenario.cluster.pools.size() == 1 ? brief.request.spare_nodes : 0;
  if (service.prefill) add_prefill(*service.prefill, spare_nodes, in_node, width, kind);
  kind.spare_replicas = spare_nodes * replicas_on_node(layout, in_node);
  kind.most = (most_nodes(brief.request, variant.scenario.cluster) * kind.usable_in_node - kind.other_ranks) /
                  kind.replica_ranks -
              kind.spare_replicas;
  set_prices(kind);
  return kind;
}

// One request tells whether a replica fits, and how many the cluster holds. Returns why it is of no use.
std::string try_out(const Brief& brief, FleetKind& kind) {
  const ServingWorkload& service = service_of(*kind.variant);
  const bool has_own_size = kind.variant->has_own_size;
  Scenario scenario =
      brief.study.with(has_own_size ? joined(kind.set, {kind.replicas_key + "=auto"}) : kind.with(1)).read();
  Traffic& traffic = std::get<ServingWorkload>(scenario.workload).traffic;
  const Count requests = traffic.count.value_or(traffic.trace ? std::ssize(traffic.trace->requests) : 1);
  traffic.count = 1;
  scenario.trials = 1;
  const Prediction prediction = brief.progress.predict(scenario);
  if (!prediction.fits) return *prediction.infeasible;
  const auto& metrics = std::get<ServingMetrics>(prediction.metrics);
  if (has_own_size) kind.most = metrics.replicas - metrics.prefill_replicas - kind.spare_replicas;
  kind.most = static_cast<int>(std::min<Count>(kind.most, requests));
  if (brief.grid.sets_exactly(kind.replicas_key) && service.servers.replicas) {
    kind.least = *service.servers.replicas - kind.spare_replicas;
    kind.most = kind.least > 0 ? std::min(kind.most, kind.least) : 0;
  }
  return kind.most < std::max(1, kind.least) ? "The nodes have no room for its replicas and their spares."
                                             : "";
}

void add_kinds(const Brief& brief, const Variant& variant, std::vector<FleetKind>& kinds,
               std::vector<LeftOut>& left_out) {
  const std::size_t before = kinds.size();
  std::string fault;
  std::vector<ServingParallelism> layouts = layouts_of(brief, variant);
  std::optional<ServingParallelism> widest;
  const auto add = [&](const ServingParallelism& layout) {
    try {
      FleetKind kind = kind_of(brief, variant, layout);
      const std::string why_not = try_out(brief, kind);
      if (layout.pipeline == 1 && (!widest || layout.tensor > widest->tensor)) widest = layout;
      if (why_not.empty())
        kinds.push_back(std::move(kind));
      else
        fault = why_not;
    } catch (const InputError& error) {
      if (fault.empty()) fault = error.what();
    }
  };
  for (const ServingParallelism& layout : layouts) add(layout);
  const ServingParallelism& own = service_of(variant).servers.parallelism;
  const bool may_deepen =
      widest && !service_of(variant).prefill && !brief.grid.sets("workload.parallelism.pipeline");
  for (int pipeline = 2; may_deepen && pipeline <= deepest_pipeline && kinds.size() - before < enough_layouts;
       pipeline *= 2)
    if (pipeline != own.pipeline || widest->tensor != own.tensor)
      add({widest->tensor, pipeline, widest->expert});
  if (kinds.size() == before) left_out.push_back({variant.varied, fault});
}

}  // namespace

int replicas_on_node(const ServingParallelism& layout, int accelerators) {
  const int usable = usable_of(accelerators, width_of(layout));
  const int ranks = width_of(layout) * layout.pipeline;
  // A node holds parts of one more replica than fit in it, where replicas straddle nodes.
  return divided_up(usable, ranks) + (usable % ranks != 0 && ranks % usable != 0 ? 1 : 0);
}

int FleetKind::nodes(int replicas) const {
  return variant->has_own_size ? node_count(variant->scenario.cluster)
                               : divided_up(ranks(replicas), usable_in_node);
}

Settings FleetKind::with(int replicas) const {
  Settings settings = set;
  if (!variant->has_own_size) settings.push_back(fmt::format("cluster.nodes={}", nodes(replicas)));
  settings.push_back(fmt::format("{}={}", replicas_key, replicas + spare_replicas));
  return settings;
}

Settings FleetKind::without_spares(int replicas) const {
  return joined(with(replicas - spare_replicas), without_prefill_spares);
}

int FleetKind::filled(int replicas) const {
  if (variant->has_own_size) return most;
  return std::min(most, (nodes(replicas) * usable_in_node - other_ranks) / replica_ranks - spare_replicas);
}

std::vector<FleetKind> fleet_kinds(const Brief& brief, const std::vector<Variant>& variants,
                                   std::vector<LeftOut>& left_out) {
  std::vector<FleetKind> kinds;
  for (const Variant& variant : variants) add_kinds(brief, variant, kinds, left_out);
  return kinds;
}

}  // namespace roofcast::analysis
