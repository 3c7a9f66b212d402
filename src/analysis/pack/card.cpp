// Each service is simulated on its own, with the others as its neighbours on the accelerator.
#include "card.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "roofcast/engine/parallel.hpp"
#include "roofcast/formats/fields.hpp"
#include "roofcast/formats/yaml_text.hpp"
#include "typical_neighbors.hpp"

namespace roofcast::analysis {
namespace {

std::string virtualization_text(const Seating& seating, const Seat& seat) {
  if (seating.mode == VirtualMode::mig) return fmt::format("{{mode: mig, profile: {}}}", seat.profile);
  return fmt::format("{{mode: {}, tenants: {}}}", name_of(seating.mode), seating.seats.size());
}

// The service keeps the neighbours that its own scenario has on other resources.
Settings settings_for(const Seating& seating, const Seat& seat, std::vector<std::string> neighbors) {
  Settings set{"cluster.nodes=1", "cluster.node.accelerators=1", "cluster.price=null"};
  if (seating.mode != VirtualMode::bare_metal)
    set.push_back("cluster.virtualization=" + virtualization_text(seating, seat));
  if (neighbors.empty()) return set;
  if (const formats::Value own = value_at(seat.service->study.plain(), "cluster.neighbors"); !own.is_null())
    for (const formats::Field& item : formats::Field(own).items())
      neighbors.push_back(formats::yaml_line(item.value()));
  set.push_back(fmt::format("cluster.neighbors=[{}]", fmt::join(neighbors, ", ")));
  return set;
}

}  // namespace

SharedCard simulate_card(const Seating& seating, const Progress& progress) {
  SharedCard card{seating.mode};
  for (const Seat& seat : seating.seats)
    card.tenants.push_back(
        {seat.service->name,
         std::get<ServingWorkload>(seat.service->study.read().workload).slo.value_or(Slo()), seat.profile});
  const std::size_t count = seating.seats.size();
  const auto run_all = [&](Company company, const std::function<Settings(std::size_t)>& neighbors_of) {
    engine::for_each_index(count, [&](std::size_t i) {
      SharedRun& run = card.tenants[i].runs.at(static_cast<std::size_t>(company));
      run.set = settings_for(seating, seating.seats[i], neighbors_of(i));
      run.result = progress.predict(seating.seats[i].service->study.with(run.set).read());
    });
  };
  run_all(Company::idle, [](std::size_t /*seat*/) { return Settings(); });
  if (seating.mode == VirtualMode::mig || count == 1) {
    for (Tenant& tenant : card.tenants) tenant.runs.fill(SharedRun(tenant.beside(Company::idle)));
    return card;
  }
  run_all(Company::saturating,
          [&](std::size_t /*seat*/) { return Settings(count - 1, "accelerator-saturating"); });
  const TypicalNeighbors typical(card);
  run_all(Company::typical, [&](std::size_t seat) { return typical.of(seat); });
  return card;
}

}  // namespace roofcast::analysis
