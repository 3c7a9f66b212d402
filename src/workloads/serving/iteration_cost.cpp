#include "iteration_cost.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace roofcast::workloads::serving {
namespace {

void add(const costs::TransferTime& more, double times, costs::TransferTime& sum) {
  if (more.total() == Duration()) return;
  sum = {sum.latency + more.latency * times, sum.wire + more.wire * times, more.cause};
}

// Shortens the stretch to the steps in which something that gains `growth` a step has gained at most `room`.
void limit_steps(double room, double growth, StepCost& step) {
  if (growth > 0 && room < growth * static_cast<double>(step.linear_steps))
    step.linear_steps = static_cast<Count>(room / growth) + 1;
}

}  // namespace

IterationCost::IterationCost(const ServingSoftware& software, Count queries, LayerKernels kernels,
                             StageLinks links, std::unique_ptr<IterationCost> draft)
    : software_(&software),
      kernels_(std::move(kernels)),
      links_(std::move(links)),
      draft_(std::move(draft)),
      queries_(queries),
      groups_(attention_groups(kernels_.slice().layout)) {
  const ModelSlice& slice = kernels_.slice();
  const auto layers = static_cast<double>(slice.layers());
  if (slice.model->window) window_layers_ = layers * slice.model->window->layers / slice.model->layers;
  full_layers_ = layers - window_layers_;
  layer_gaps_ = software.layer_time * layers + software.expert_layer_time * slice.expert_layers;
}

void IterationCost::cost(const Batch& batch, StepCost& step) {
  step.clear();
  add_pass(batch, 1, step);
  if (draft_) {
    // Its first pass also runs the prompts. A draft model's window is not modelled.
    Batch drafting = batch;
    drafting.windowed = batch.full;
    drafting.prompts.windowed = batch.prompts.full;
    draft_->add_pass(drafting, 1, step);
    drafting.prompts = {};
    if (queries_ > 2 && !drafting.empty())
      draft_->add_pass(drafting, static_cast<double>(queries_ - 2), step);
  }
  add_host(batch, step);
}

Duration IterationCost::bare_step(Count requests) {
  const Contexts contexts{static_cast<double>(requests), 0};
  StepCost step;
  cost({.decoding = requests, .full = contexts, .windowed = contexts}, step);
  return step.time();
}

// Launches, and the part of scheduling that overlaps, show only where the kernels are done before them.
void IterationCost::add_host(const Batch& batch, StepCost& step) const {
  Duration scheduling;
  if (kernels_.slice().first)
    scheduling = software_->host_per_iteration +
                 software_->host_per_sequence * (batch.decoding + batch.prompts.sequences);
  const Duration overlapped = scheduling * software_->host_overlap.value;
  const bool has_graph = batch.prompts.sequences == 0
                             ? software_->decode_graphs
                             : batch.prompts.tokens + batch.decoding <= software_->graph_tokens;
  const Duration launches = has_graph ? Duration() : software_->eager_layer_time * kernels_.slice().layers();
  step.host_beside = overlapped + launches;
  step.hiding = step.time();
  const Duration starved = step.host_beside - step.hiding;
  step.host += scheduling - overlapped;
  if (starved <= Duration()) return;
  const Duration growth = step.attention_growth.time();
  step.host += starved;
  step.host_growth -= growth;
  limit_steps(starved.value, growth.value, step);
}

void IterationCost::add_pass(const Batch& batch, double times, StepCost& step) {
  const Count tokens = batch.prompts.tokens + batch.decoding * queries_;
  const Count routed =
      tokens + (groups_ > 1 ? batch.other_prompt_tokens + batch.other_decoding * queries_ : 0);
  const TokenCost& layers = token_costs_.get((static_cast<std::uint64_t>(tokens) << 32U) + routed,
                                             [&] { return token_cost(tokens, routed); });
  step.matrices += layers.kernels * times;
  if (links_.any())
    for (std::size_t i = 0; i < exchange_count; ++i) add(layers.exchanges[i], times, step.exchanges[i]);
  step.host += layer_gaps_ * times;

  if (kernels_.slice().last) {
    const Count sampled = batch.prompts.sequences + batch.decoding * queries_;
    const HeadCost& head = head_costs_.get(sampled, [&] { return head_cost(sampled); });
    step.matrices += head.kernels * times;
    if (links_.any()) add(head.gather, times, step.exchanges[all_reduce]);
  }
  if (batch.prompts.sequences > 0) add_prompt_attention(batch.prompts, step);
  if (batch.decoding == 0) return;
  if (full_layers_ > 0) add_decode_attention(batch.decoding, batch.full, full_layers_ * times, step);
  if (window_layers_ > 0) add_decode_attention(batch.decoding, batch.windowed, window_layers_ * times, step);
}

insight::KernelLog IterationCost::kernels_of(const MeanBatch& batch) const {
  insight::KernelLog log;
  log_pass(batch, 1, log);
  if (!draft_) return log;
  MeanBatch drafting = batch;
  drafting.windowed = batch.full;
  drafting.windowed_keys = batch.full_keys;
  draft_->log_pass(drafting, 1, log);
  drafting.prompts = drafting.prompt_tokens = 0;
  if (queries_ > 2 && drafting.decoding > 0)
    draft_->log_pass(drafting, static_cast<double>(queries_ - 2), log);
  return log;
}

void IterationCost::log_pass(const MeanBatch& batch, double times, insight::KernelLog& log) const {
  const auto queries = static_cast<double>(queries_);
  const double tokens = batch.prompt_tokens + batch.decoding * queries;
  const LayerKernels once = kernels_.logging_to(log, times);
  once.layers(tokens, tokens + batch.other_prompt_tokens + batch.other_decoding * queries);
  if (kernels_.slice().last) once.head(batch.prompts + batch.decoding * queries);
  const auto attend = [&](double layers, const PromptAttention& prompts, double keys) {
    const LayerKernels each = kernels_.logging_to(log, times * layers);
    if (batch.prompts > 0) each.prompt_attention(batch.prompts, batch.prompt_tokens, prompts);
    if (batch.decoding > 0)
      each.decode_attention(batch.decoding, queries, std::max(1.0, keys / batch.decoding));
  };
  if (full_layers_ > 0) attend(full_layers_, batch.full, batch.full_keys);
  if (window_layers_ > 0) attend(window_layers_, batch.windowed, batch.windowed_keys);
}

IterationCost::TokenCost IterationCost::token_cost(Count tokens, Count routed_tokens) const {
  const ModelSlice& slice = kernels_.slice();
  const Bytes stream(static_cast<double>(tokens * slice.model->hidden) *
                     bytes_of(slice.precision.activations));
  const Bytes one_ranks_part = stream / slice.layout.tensor;
  // Behind an all-to-all, the experts' output is gathered rather than reduced: half the traffic.
  const double reductions = 2.0 * slice.dense_layers + (groups_ > 1 ? 1.5 : 2) * slice.expert_layers;
  const double copies = slice.model->experts ? static_cast<double>(slice.model->experts->per_token) : 0;
  return {kernels_.layers(static_cast<double>(tokens), static_cast<double>(routed_tokens)),
          {links_.time(all_reduce, stream, reductions),
           links_.time(all_to_all, one_ranks_part * copies, 2.0 * slice.expert_layers),
           links_.time(to_next_stage, one_ranks_part, 1)}};
}

// Gathering the logits moves half of what reducing them would.
IterationCost::HeadCost IterationCost::head_cost(Count tokens) const {
  const ModelSlice& slice = kernels_.slice();
  const Bytes logits(static_cast<double>(tokens * slice.model->vocab) *
                     bytes_of(slice.precision.activations));
  return {kernels_.head(static_cast<double>(tokens)), links_.time(all_reduce, logits / 2, 1)};
}

void IterationCost::add_prompt_attention(const PromptChunks& prompts, StepCost& step) const {
  const auto one_layer = [&](const PromptAttention& sums) {
    return kernels_.prompt_attention(static_cast<double>(prompts.sequences),
                                     static_cast<double>(prompts.tokens), sums);
  };
  if (full_layers_ > 0) step.attention += one_layer(prompts.full) * full_layers_;
  if (window_layers_ > 0) step.attention += one_layer(prompts.windowed) * window_layers_;
}

// The kernel is costed at contexts that are powers of two and is linear between them, so that a stretch of
// steps is an arithmetic series.
void IterationCost::add_decode_attention(Count sequences, const Contexts& contexts, double layers,
                                         StepCost& step) {
  const double each = 1 / static_cast<double>(sequences);
  const double context = std::max(1.0, contexts.keys * each);
  const std::uint64_t octave = std::bit_width(static_cast<std::uint64_t>(context)) - 1;
  const auto low = static_cast<double>(std::uint64_t{1} << octave);
  const AttentionSegment& segment = segments_.get((octave << 32U) + sequences, [&] {
    const auto at = [&](double length) {
      return kernels_.decode_attention(static_cast<double>(sequences), static_cast<double>(queries_), length);
    };
    const costs::KernelCost start = at(low);
    return AttentionSegment{start, (at(2 * low) + start * -1) * (1 / low)};
  });
  step.attention += (segment.start + segment.per_token * (context - low)) * layers;
  step.attention_growth += segment.per_token * (contexts.growth * each * layers);
  limit_steps(2 * low - context, contexts.growth * each, step);
}

}  // namespace roofcast::workloads::serving
