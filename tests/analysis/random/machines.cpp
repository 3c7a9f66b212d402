#include "scenario.hpp"

namespace roofcast::drawn {
namespace {

std::string draw_node(Dice& dice, const std::string& accelerator, int accelerators) {
  const bool is_h100 = accelerator == "h100-sxm";
  const std::string datasheet = Mapping()
                                    .add("base", accelerator)
                                    .maybe(dice, 0.1, "power", dice.quantity(200, 700, " W"))
                                    .maybe(dice, 0.1, "memory", dice.quantity(4, 100, " GiB"))
                                    .maybe(dice, 0.2, "memory_bandwidth", dice.quantity(0.3, 5, " TB/s"))
                                    .text();
  const std::string pcie = Mapping()
                               .add("generation", dice.between(3, 5))
                               .add("lanes", dice.one_of({4, 8, 16}))
                               .add("accelerators_per_switch", dice.one_of({1, 2, 4}))
                               .text();
  return Mapping()
      .add("accelerator", datasheet)
      .add("accelerators", accelerators)
      .maybe(dice, is_h100 ? 0.5 : 0, "interconnect",
             dice.word({"nvswitch", "nvlink", "nvlink-pairs", "mesh", "torus", "pcie"}))
      .maybe(dice, 0.2, "pcie", pcie)
      .maybe(dice, 0.2, "cpus", dice.one_of({1, 8, 64}))
      .maybe(dice, 0.1, "memory_bandwidth", dice.quantity(20, 600, " GB/s"))
      .text();
}

std::string draw_burst(Dice& dice, std::string_view unit) {
  return Mapping()
      .add("bandwidth", dice.quantity(10, 1000, unit))
      .add("duration", dice.quantity(0.01, 100, " s"))
      .text();
}

std::string draw_network(Dice& dice) {
  return Mapping()
      .add("kind", dice.word({"infiniband", "roce", "efa", "slingshot", "omni-path", "tcp"}))
      .maybe(dice, 0.7, "bandwidth", dice.quantity(10, 3200, " Gb/s"))
      .maybe(dice, 0.3, "nics", dice.one_of({1, 2, 3, 8}))
      .maybe(dice, 0.2, "efficiency", dice.share(0.3))
      .maybe(dice, 0.4, "oversubscription", dice.quantity(1, 8, "", 1, 1e6))
      .maybe(dice, 0.5, "nodes_per_switch", dice.between(1, 3))
      .maybe(dice, 0.2, "rails", false)
      .maybe(dice, 0.1, "flow_limit", dice.quantity(5, 100, " Gb/s"))
      .maybe(dice, 0.15, "burst", draw_burst(dice, " Gb/s"))
      .text();
}

std::string draw_storage(Dice& dice, bool shared) {
  return Mapping()
      .add("bandwidth", dice.quantity(0.2, 50, " GB/s"))
      .add("scope", shared ? "shared" : "node")
      .maybe(dice, 0.4, "iops", dice.quantity(3e3, 1e6, "", 1e-3))
      .maybe(dice, 0.4, "latency", dice.quantity(0.05, 10, " ms"))
      .maybe(dice, 0.15, "burst", draw_burst(dice, " GB/s"))
      .text();
}

std::string draw_virtualization(Dice& dice, const std::string& mode) {
  Mapping keys;
  keys.add("mode", mode).maybe(dice, 0.2, "gpudirect", false);
  if (mode == "mig") keys.add("profile", dice.word({"2g.20gb", "3g.40gb"}));
  if (mode == "mps") keys.maybe(dice, 0.5, "share", dice.share(0.2));
  if (mode == "vgpu")
    keys.add("tenants", dice.between(4, 5))
        .add("scheduler", dice.word({"best-effort", "equal-share", "fixed-share"}));
  if (mode == "vgpu" || mode == "time-slice")
    keys.maybe(dice, 0.5, "time_slice", dice.quantity(5e-4, 0.03, " s", 1e-5, 10));
  return keys.text();
}

std::string draw_spot(Dice& dice) {
  const bool has_trace = dice.chance(0.2);
  return Mapping()
      .add_if(has_trace, "trace", "scenarios/spot-replay.csv")
      .add_if(!has_trace, "mean_lifetime", dice.quantity(200, 1e5, " s", 1, 1e15))
      .add_if(!has_trace, "group", dice.between(1, 3))
      .add("notice", dice.quantity(1, 120, " s", 0, 6e5))
      .add("replacement", dice.quantity(1, 300, " s", 0, 1e9))
      .text();
}

std::string draw_failures(Dice& dice) {
  return Mapping()
      .add("mean_time_between", dice.quantity(200, 1e6, " s", 1, 1e15))
      .add("replacement", dice.quantity(1, 600, " s", 0, 1e9))
      .add("group", dice.between(1, 2))
      .text();
}

std::string draw_price(Dice& dice, bool on_spot) {
  Mapping price;
  if (!on_spot && dice.chance(0.3))
    price.add("owned", Mapping().add("purchase", dice.quantity(1e4, 4e5, " USD")).add("power", "6 kW").text())
        .add("utilization", dice.share(0.2));
  else
    price.add("node", dice.quantity(1, 100, " USD/h"))
        .maybe(dice, 0.5, "spot", dice.quantity(1, 30, " USD/h"));
  return price.maybe(dice, 0.3, "storage", dice.quantity(0.02, 0.3, " USD/GB/month", 1e-6))
      .maybe(dice, 0.3, "egress", dice.quantity(0.01, 0.1, " USD/GB"))
      .maybe(dice, 0.2, "share", "auto")
      .text();
}

void add_nodes(Dice& dice, const Machines& machines, Mapping& cluster) {
  const auto node = [&] {
    const std::string accelerator =
        machines.mode == "mig" ? "h100-sxm"
                               : dice.word({"h100-sxm", "h100-sxm", "a100-sxm-80gb", "b200", "gb200", "l40s",
                                            "mi300x", "gaudi3", "tpu-v5p", "trainium2", "rtx-4090"});
    return draw_node(dice, accelerator, machines.in_node);
  };
  if (machines.nodes == 1 || dice.chance(0.75)) {
    cluster.add("nodes", machines.nodes).add("node", node());
    return;
  }
  const int first = dice.between(1, machines.nodes - 1);
  cluster.add(
      "pools",
      list_of({Mapping().add("name", "a").add("nodes", first).add("node", node()).text(),
               Mapping().add("name", "b").add("nodes", machines.nodes - first).add("node", node()).text()}));
}

}  // namespace

std::string draw_neighbor(Dice& dice, const std::string& resource, int nodes) {
  Mapping neighbor;
  neighbor.add("resource", resource)
      .add("load", dice.share(0.1))
      .maybe(dice, 0.3, "flows", dice.quantity(1, 16, "", 1e-3, 1e6))
      .maybe(dice, 0.5, "nodes", dice.between(1, nodes));
  if (dice.chance(0.3))
    neighbor.add("busy", dice.quantity(0.05, 30, " s", 1e-3, 1e9))
        .add("idle", dice.quantity(0.05, 30, " s", 1e-3, 1e9))
        .maybe(dice, 0.5, "start", dice.quantity(0.01, 10, " s", 0, 1e9));
  return neighbor.text();
}

std::string draw_straggler(Dice& dice, int nodes) {
  return Mapping()
      .add("resource",
           dice.word({"accelerator", "scale_up", "pcie", "host_memory", "cpu", "network", "storage"}))
      .add("speed", dice.share(0.2))
      .maybe(dice, 0.6, "nodes", fmt::format("[{}]", dice.between(0, nodes - 1)))
      .text();
}

Machines draw_machines(Dice& dice) {
  Machines machines{.nodes = dice.one_of({1, 1, 2, 2, 3, 4, 6}), .in_node = dice.one_of({1, 2, 4, 8})};
  if (dice.chance(0.3)) machines.mode = dice.word({"passthrough", "vgpu", "time-slice", "mps", "mig"});
  Mapping cluster;
  add_nodes(dice, machines, cluster);
  cluster.add("network", draw_network(dice)).add("virtualization", draw_virtualization(dice, machines.mode));
  if (dice.chance(0.6)) {
    machines.has_shared_storage = dice.chance(0.5);
    cluster.add("storage", draw_storage(dice, machines.has_shared_storage));
  }
  for (int left = dice.one_of({0, 0, 0, 1, 2}); left > 0; --left)
    machines.neighbors.push_back(
        draw_neighbor(dice, dice.word({"accelerator", "host_memory", "pcie", "network", "storage", "cpu"}),
                      machines.nodes));
  for (int left = dice.one_of({0, 0, 0, 1, 2}); left > 0; --left)
    machines.degraded.push_back(draw_straggler(dice, machines.nodes));
  const bool on_spot = dice.chance(0.2);
  const bool fails = dice.chance(0.15);
  machines.loses_nodes = on_spot || fails;
  machines.yaml = cluster.add("neighbors", list_of(machines.neighbors))
                      .add("degraded", list_of(machines.degraded))
                      .add_if(on_spot, "spot", draw_spot(dice))
                      .add_if(fails, "failures", draw_failures(dice))
                      .maybe(dice, machines.loses_nodes ? 0.3 : 0, "spares", dice.between(1, 2))
                      .maybe(dice, 0.7, "price", draw_price(dice, on_spot))
                      .maybe(dice, 0.2, "egress", dice.quantity(1, 1000, " GB"))
                      .text();
  return machines;
}

}  // namespace roofcast::drawn
