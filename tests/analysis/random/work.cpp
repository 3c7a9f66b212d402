#include "scenario.hpp"

namespace roofcast::drawn {
namespace {

constexpr int experts = 8;
constexpr int logged_jobs = 400;  // in scenarios/jobs/sacct.txt

std::string draw_transformer(Dice& dice, bool has_experts) {
  Mapping model;
  model.add("layers", dice.between(4, 8))
      .add("hidden", dice.one_of({512, 2048, 4096}))
      .add("heads", 16)
      .add("kv_heads", dice.one_of({1, 4, 16}))
      .add("ffn", dice.one_of({1024, 8192}))
      .add("vocab", dice.one_of({1000, 50257}))
      .maybe(dice, 0.3, "gated_mlp", false)
      .maybe(dice, 0.3, "tied_embeddings", true)
      .maybe(dice, 0.15, "sliding_window", dice.word({"256", "{tokens: 128, layers: 2}"}));
  if (has_experts)
    model.add("experts", experts)
        .add("experts_per_token", dice.between(1, 3))
        .maybe(dice, 0.3, "dense_layers", 1)
        .maybe(dice, 0.3, "shared_expert_ffn", 1024)
        .maybe(dice, 0.3, "latent_attention", "{kv_rank: 256, nope_dim: 64, rope_dim: 32, value_dim: 64}");
  return model.text();
}

Mapping draw_task(Dice& dice, int ranks, Work& work) {
  const std::string op = dice.word({"compute", "gemm", "attention", "send", "collective", "collective",
                                    "read", "write", "copy_to_device", "copy_to_host", "wait"});
  const std::string size = dice.quantity(1e-3, 2000, " MB");
  const int rank = dice.between(0, ranks - 1);
  Mapping task;
  if (op == "send" && ranks > 1)
    return task.add("op", op)
        .add("size", size)
        .add("from", rank)
        .add("to", (rank + dice.between(1, ranks - 1)) % ranks);
  if (op == "send" || op == "collective")
    return task
        .add("op", dice.word({"all_reduce", "all_gather", "reduce_scatter", "all_to_all", "broadcast"}))
        .add("size", size)
        .maybe(dice, rank > 1 ? 0.4 : 0, "ranks", fmt::format("[0, {}, {}]", rank / 2, rank));
  task.add("op", op).add("rank", rank);
  if (op == "compute")
    return task.add("flops", dice.quantity(1e-3, 50, " TFLOP"))
        .add("bytes", size)
        .add("kernels", dice.one_of({1, 100}));
  if (op == "gemm")
    return task.add("m", dice.one_of({1, 17, 4096}))
        .add("n", dice.between(1, 16384))
        .add("k", dice.between(1, 16384))
        .maybe(dice, 0.3, "weights", dice.word({"awq-int4", "int8", "fp8"}));
  if (op == "attention")
    return task.add("phase", dice.word({"prefill", "decode"}))
        .add("batch", dice.between(1, 32))
        .add("sequence_length", dice.between(1, 8192))
        .add("heads", 32)
        .add("kv_heads", dice.one_of({1, 8, 32}))
        .add("head_dim", dice.one_of({64, 80, 128}));
  if (op == "wait") return task.add("duration", dice.quantity(1e-4, 1, " s"));
  work.uses_storage = work.uses_storage || op == "read" || op == "write";
  return task.add("size", size).maybe(dice, op.starts_with("copy") ? 0.3 : 0, "pinned", false);
}

Work draw_graph(Dice& dice, int ranks) {
  Work work;
  std::vector<std::string> tasks;
  const int chained = dice.between(1, 4);
  const int count = chained + dice.one_of({0, 0, 2, 8});
  for (int index = 0; index < count; ++index) {
    const int before = index < chained ? index - 1 : dice.between(-1, index - 1);
    tasks.push_back(draw_task(dice, ranks, work)
                        .add("id", fmt::format("t{}", index))
                        .add_if(before >= 0, "after", fmt::format("[t{}]", before))
                        .text());
    if (index + 1 == chained) work.chain = list_of(tasks);
  }
  work.yaml = Mapping().add("kind", "graph").add("tasks", list_of(tasks)).text();
  return work;
}

std::string draw_loader(Dice& dice) {
  return Mapping()
      .add("sample_size", dice.quantity(1, 2000, " kB"))
      .add("decode", dice.quantity(0.1, 20, " ms"))
      .add("workers", dice.one_of({0, 1, 4}))
      .add("prefetch", dice.between(1, 2))
      .maybe(dice, 0.3, "pinned", false)
      .add("cache", dice.word({"none", "none", "memory", "local"}))
      .add("dataset_size", dice.quantity(1, 5000, " GB"))
      .text();
}

std::string draw_checkpoint(Dice& dice) {
  const std::string interval = dice.quantity(10, 3600, " s");
  return Mapping()
      .add("interval", dice.word({interval, interval, "auto", "never"}))
      .add("restart", dice.quantity(1, 600, " s", 0, 1e9))
      .maybe(dice, 0.3, "size", dice.quantity(1, 200, " GB", 1e-9, 1e9))
      .maybe(dice, 0.4, "async", true)
      .text();
}

Work draw_training(Dice& dice, int ranks, bool loses_nodes) {
  const bool is_transformer = dice.chance(0.85);
  const bool has_experts = is_transformer && dice.chance(0.3);
  const int tensor = dice.divisor(ranks, is_transformer ? 8 : 1);
  const int pipeline = dice.divisor(ranks / tensor, is_transformer ? 4 : 1);
  const int context = dice.divisor(ranks / tensor / pipeline, is_transformer && dice.chance(0.3) ? 2 : 1);
  const std::string parallelism =
      Mapping()
          .add("tensor", tensor)
          .add("pipeline", pipeline)
          .add("context", context)
          .add("expert", dice.divisor(ranks / pipeline, has_experts ? experts : 1))
          .maybe(dice, 0.2, "schedule", "gpipe")
          .text();
  const bool loads = dice.chance(0.3);
  const bool saves = dice.chance(loses_nodes ? 0.8 : 0.2);
  const std::string sharding = dice.word({"none", "zero1", "zero2", "fsdp", "hsdp"});
  Mapping job;
  job.add("kind", "training")
      .add("model", is_transformer ? draw_transformer(dice, has_experts) : "resnet-50")
      .add("software", dice.word({"pytorch", "pytorch-compile", "llm-foundry", "deepspeed", "megatron-lm",
                                  "megatron-core", "jax", "neuron"}))
      .maybe(dice, 0.15, "precision", "fp32")
      .add_if(is_transformer, "sequence_length", dice.one_of({128, 1024, 4096}))
      .add("global_batch", ranks / tensor / pipeline / context * dice.one_of({1, 2, 3, 8}))
      .maybe(dice, 0.4, "micro_batch", 1)
      .add("parallelism", parallelism)
      .add("sharding", sharding)
      .maybe(dice, 0.4, "recompute", dice.word({"none", "selective", "full"}))
      .maybe(dice, 0.2, "attention", dice.word({"flash", "unfused"}))
      .maybe(dice, 0.2, "gradient_precision", dice.word({"bf16", "fp32"}))
      .maybe(dice, 0.3, "overlap", dice.word({"{tensor: true}", "{data: false}"}))
      .maybe(dice, 0.1, "offload", sharding == "fsdp" ? "parameters" : "optimizer")
      .add_if(loads, "data", draw_loader(dice))
      .add_if(saves, "checkpoint", draw_checkpoint(dice))
      .maybe(dice, 0.7, "steps", dice.word({"1", "300", "20000"}));
  return {job.text(), loads || saves || loses_nodes};
}

std::string draw_lengths(Dice& dice, int most) {
  const int typical = dice.between(1, most);
  return dice.word({std::to_string(typical), fmt::format("{{min: 1, max: {}}}", typical),
                    fmt::format("{{mean: {0}, deviation: {0}, max: {1}}}", typical, 2 * most)});
}

std::string draw_traffic(Dice& dice, int count) {
  const std::string arrivals = dice.word({"rate", "concurrency", "at once", "trace"});
  Mapping traffic;
  traffic.add("count", count);
  if (arrivals == "trace")
    return traffic.add("trace", "scenarios/serve-trace.csv")
        .add("columns", "{arrival: time_ms, input_tokens: prompt, output_tokens: completion, time_unit: ms}")
        .add("speedup", dice.quantity(1, 50, "", 1e-6, 1e9))
        .text();
  const bool shares_prefix = dice.chance(0.2);
  return traffic.add("input_tokens", shares_prefix ? "{min: 200, max: 900}" : draw_lengths(dice, 3000))
      .add("output_tokens", draw_lengths(dice, 60))
      .add_if(shares_prefix, "shared_prefix", "{tokens: 192, groups: 3}")
      .add_if(arrivals == "rate", "rate", dice.quantity(0.05, 500, "/s", 1e-6, 1e9))
      .maybe(dice, arrivals == "rate" ? 0.3 : 0, "burstiness", dice.quantity(0.1, 4, "", 0, 100))
      .add_if(arrivals == "concurrency", "concurrency", dice.between(1, 16))
      .text();
}

std::string draw_engine(Dice& dice) {
  return Mapping()
      .maybe(dice, 0.3, "max_batch", dice.between(1, 16))
      .maybe(dice, 0.3, "max_batch_tokens", dice.one_of({64, 512, 4096}))
      .maybe(dice, 0.3, "memory_fraction", dice.share(0.15))
      .maybe(dice, 0.2, "chunked_prefill", dice.chance(0.5))
      .maybe(dice, 0.2, "prefix_cache", dice.chance(0.5))
      .maybe(dice, 0.1, "kv_allocation", dice.word({"paged", "contiguous"}))
      .maybe(dice, 0.15, "max_length", dice.one_of({1024, 4096}))
      .maybe(dice, 0.1, "block_size", dice.one_of({1, 256}))
      .maybe(dice, 0.15, "batching", dice.word({"mixed", "prefill-first", "static"}))
      .maybe(dice, 0.15, "admission", dice.word({"chunk", "prompt", "request"}))
      .text();
}

Work draw_serving(Dice& dice, int nodes, int in_node, bool loses_nodes) {
  const bool has_experts = dice.chance(0.3);
  const int tensor = dice.divisor(in_node, 8);
  const int expert = has_experts && dice.chance(0.6) ? tensor * dice.divisor(in_node / tensor, 2) : 1;
  const int room = nodes * in_node / std::max(tensor, expert);
  const int pipeline = dice.divisor(room, dice.chance(0.4) ? 4 : 1);
  const bool splits_fleet = room / pipeline > 1 && dice.chance(0.25);
  const int count = dice.between(1, 40);
  Mapping service;
  service.add("kind", "serving")
      .add("model", draw_transformer(dice, has_experts))
      .add("software", dice.word({"vllm", "vllm", "vllm@0.5", "sglang", "tensorrt-llm", "llama.cpp", "neuron",
                                  "transformers"}))
      .maybe(dice, 0.3, "weights", dice.word({"fp8", "int8", "awq-int4", "mxfp4", "q4_k_m"}))
      .maybe(dice, 0.2, "kv_cache", "fp8")
      .add("parallelism", fmt::format("{{tensor: {}, pipeline: {}, expert: {}}}", tensor, pipeline, expert))
      .add_if(splits_fleet, "disaggregation", "{prefill: {replicas: 1}}")
      .maybe(dice, splits_fleet ? 0 : 0.5, "replicas", dice.between(1, std::min(4, 2 * room / pipeline)))
      .add("router", dice.word({"least-loaded", "round-robin", "prefix-aware"}))
      .add("engine", draw_engine(dice))
      .maybe(dice, 0.15, "speculative",
             Mapping().add("draft_tokens", 3).add("acceptance", dice.share(0.2)).text())
      .add_if(loses_nodes, "restart", dice.quantity(1, 100, " s", 0, 1e9))
      .maybe(dice, 0.3, "slo", Mapping().add("ttft", dice.quantity(0.01, 5, " s")).text())
      .add("requests", draw_traffic(dice, count));
  return {service.text(), loses_nodes, count};
}

Work draw_replay(Dice& dice, int ranks) {
  return {Mapping()
              .add("kind", "replay")
              .add("trace", "scenarios/replay-ddp.json")
              .add("recorded_on", "{nodes: 1, node: {accelerator: a100-sxm-80gb, accelerators: 8}}")
              .maybe(dice, 0.3, "ranks", dice.between(1, ranks))
              .maybe(dice, 0.3, "host_speed", dice.quantity(0.2, 5, "", 1e-3, 1e6))
              .maybe(dice, 0.3, "loader_speed", dice.quantity(0.2, 5, "", 1e-3, 1e6))
              .maybe(dice, 0.5, "loader_wait", false)
              .maybe(dice, 0.2, "cuda_graphs", true)
              .maybe(dice, 0.2, "gradient_size", dice.share(0.1))
              .maybe(dice, 0.2, "peer_wait", false)
              .text()};
}

std::string draw_listed_job(Dice& dice, const Machines& machines, Work& queue) {
  const bool is_part = dice.chance(0.3);
  const int nodes = is_part ? 1 : dice.between(1, machines.nodes);
  const int in_node = is_part ? dice.divisor(machines.in_node, 8) : machines.in_node;
  const std::string kind = dice.word({"graph", "training", "serving"});
  const Work work =
      draw_work(dice, kind, {.nodes = nodes, .in_node = in_node, .loses_nodes = machines.loses_nodes});
  queue.uses_storage = queue.uses_storage || work.uses_storage;
  return Mapping()
      .add(is_part ? "accelerators" : "nodes", is_part ? in_node : nodes)
      .maybe(dice, 0.5, "start", dice.quantity(0.1, 1e4, " s", 0, 1e9))
      .add("workload", work.yaml)
      .text();
}

Work draw_jobs(Dice& dice, const Machines& machines) {
  const bool has_log = dice.chance(0.5);
  const int listed = dice.between(has_log ? 0 : 1, 3);
  Work queue{.submitted = listed + (has_log ? logged_jobs : 0)};
  std::vector<std::string> jobs;
  for (int left = listed; left > 0; --left) jobs.push_back(draw_listed_job(dice, machines, queue));
  Mapping keys;
  keys.add("kind", "jobs")
      .add("scheduler", dice.word({"backfill", "fifo"}))
      .add("placement", dice.word({"packed", "spread"}))
      .add("jobs", list_of(jobs));
  if (has_log)
    keys.add("trace", "scenarios/jobs/sacct.txt")
        .maybe(dice, 0.4, "speedup", dice.quantity(0.05, 5, "", 1e-3, 1e9))
        .maybe(dice, 0.3, "time_limits", false)
        .maybe(dice, 0.3, "checkpoint", dice.quantity(60, 3600, " s"))
        .maybe(dice, 0.5, "communication",
               Mapping()
                   .add("share", dice.share(0.05))
                   .add("pattern", dice.word({"ring", "all-to-all"}))
                   .text());
  queue.yaml = keys.text();
  return queue;
}

}  // namespace

Work draw_work(Dice& dice, const std::string& kind, const Machines& machines) {
  if (kind == "graph") return draw_graph(dice, machines.ranks());
  if (kind == "training") return draw_training(dice, machines.ranks(), machines.loses_nodes);
  if (kind == "serving") return draw_serving(dice, machines.nodes, machines.in_node, machines.loses_nodes);
  if (kind == "replay") return draw_replay(dice, machines.ranks());
  return draw_jobs(dice, machines);
}

}  // namespace roofcast::drawn
