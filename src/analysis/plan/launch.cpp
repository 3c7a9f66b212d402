#include "launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <variant>

namespace roofcast::analysis {
namespace {

// A flag is empty where the engine has none that does just that.
struct EngineFlags {
  std::string_view software;
  std::string_view command;
  std::string_view tensor;
  std::string_view pipeline;
  std::string_view max_batch;
  std::string_view max_batch_tokens;
  std::string_view memory_fraction;
  std::string_view max_length;
  std::string_view block_size;
  std::string_view fp8_cache;
  std::array<std::string_view, 2> prefix_cache;  // off, on
  std::array<std::string_view, 2> chunked_prefill;
};

constexpr auto engine_flags = std::to_array<EngineFlags>({
    {"vllm",
     "vllm serve MODEL",
     "--tensor-parallel-size",
     "--pipeline-parallel-size",
     "--max-num-seqs",
     "--max-num-batched-tokens",
     "--gpu-memory-utilization",
     "--max-model-len",
     "--block-size",
     "--kv-cache-dtype fp8",
     {"--no-enable-prefix-caching", "--enable-prefix-caching"},
     {"--no-enable-chunked-prefill", "--enable-chunked-prefill"}},
    {"sglang",
     "python3 -m sglang.launch_server --model-path MODEL",
     "--tp-size",
     "--pp-size",
     "--max-running-requests",
     "--chunked-prefill-size",
     "--mem-fraction-static",
     "--context-length",
     "--page-size",
     "--kv-cache-dtype fp8_e4m3",
     {"--disable-radix-cache", ""},
     {"--chunked-prefill-size -1", ""}},
});

// vLLM does not start unless its cache holds one request of the longest length that it accepts.
std::optional<Count> longest_accepted(const ServingWorkload& service, const Prediction& prediction) {
  if (service.servers.engine.max_length) return *service.servers.engine.max_length;
  const std::optional<Count> context = std::get<Transformer>(service.model.shape).context_length;
  const std::optional<Count> cache = prediction.memory ? prediction.memory->kv_cache_tokens : std::nullopt;
  return cache && cache < context ? cache : std::nullopt;
}

}  // namespace

std::string launch_command(const ServingWorkload& service, const Prediction& prediction) {
  const std::string software = service.software.name.substr(0, service.software.name.find('@'));
  const auto* const flags = std::ranges::find(engine_flags, software, &EngineFlags::software);
  const ServingParallelism& layout = service.servers.parallelism;
  const EngineSettings& engine = service.servers.engine;
  const bool has_no_flag = engine.kv_allocation || engine.batching || engine.admission || engine.attention;
  if (flags == engine_flags.end() || service.prefill || service.speculation || layout.expert > 1 ||
      has_no_flag)
    return "";

  std::string command = fmt::format("{} {} {}", flags->command, flags->tensor, layout.tensor);
  const auto add = [&](std::string_view flag, const auto& value) {
    if (value) command += fmt::format(" {} {}", flag, *value);
  };
  const auto turn = [&](const std::array<std::string_view, 2>& off_and_on, std::optional<bool> on) {
    if (const std::string_view flag = on ? off_and_on.at(*on ? 1 : 0) : ""; !flag.empty())
      command.append(" ").append(flag);
  };
  if (layout.pipeline > 1) add(flags->pipeline, std::optional(layout.pipeline));
  if (service.weights == WeightFormat::fp8) command += " --quantization fp8";
  if (service.kv_cache == NumberType::fp8) command.append(" ").append(flags->fp8_cache);
  add(flags->max_batch, engine.max_batch);
  // SGLang turns chunking off with that same flag.
  if (engine.chunked_prefill != false || !flags->chunked_prefill[0].starts_with(flags->max_batch_tokens))
    add(flags->max_batch_tokens, engine.max_batch_tokens);
  if (engine.memory_fraction)
    command += fmt::format(" {} {:g}", flags->memory_fraction, engine.memory_fraction->value);
  add(flags->max_length, longest_accepted(service, prediction));
  add(flags->block_size, engine.block_size);
  turn(flags->prefix_cache, engine.prefix_cache);
  turn(flags->chunked_prefill, engine.chunked_prefill);
  return command;
}

}  // namespace roofcast::analysis
