#include "layer_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace roofcast::workloads::serving {
namespace {

using costs::KernelCost;

double processors_of(const Accelerator& accelerator) {
  return accelerator.processors.value_or(accelerator.kernels.typical_processors);
}

Share read_efficiency(Share tuned, double speed, const Accelerator& accelerator,
                      const ServingSoftware& software) {
  const Share reachable(software.processor_bandwidth * processors_of(accelerator) /
                        accelerator.memory_bandwidth);
  return std::min({tuned * speed, Share(1), reachable > Share() ? reachable : Share(1)});
}

Accelerator for_streams(Accelerator accelerator, const ServingSoftware& software, double speed = 1) {
  for (Share* efficiency : {&accelerator.kernels.stream_efficiency, &accelerator.kernels.kv_read_efficiency})
    *efficiency = read_efficiency(*efficiency, speed, accelerator, software);
  return accelerator;
}

Accelerator for_matrices(Accelerator accelerator, const ServingSoftware& software, double read_speed = 1) {
  // Cards that halve their rate for 32-bit sums show it in an int8 rate four times that of fp16.
  if (const auto int8 = accelerator.peak(NumberType::int8); int8 && software.fp16_accumulate) {
    for (const NumberType type : {NumberType::fp16, NumberType::bf16})
      if (auto& peak = accelerator.peaks[static_cast<std::size_t>(type)]) peak = std::max(*peak, *int8 / 2);
  }
  KernelConstants& constants = accelerator.kernels;
  constants.gemm_efficiency *= software.matmul_speed;
  for (Share* efficiency : {&constants.memory_efficiency, &constants.quantized_memory_efficiency})
    *efficiency =
        read_efficiency(*efficiency, software.weight_read_speed * read_speed, accelerator, software);
  return accelerator;
}

Accelerator for_plain_weights(const Accelerator& given, const ServingSoftware& software) {
  Accelerator accelerator = for_matrices(given, software);
  accelerator.kernels.quantize_floor *= software.input_quantization;
  accelerator.kernels.quantize_traffic *= software.input_quantization;
  return accelerator;
}

Accelerator for_unpacking(const Accelerator& given, const ServingSoftware& software) {
  Accelerator accelerator = for_matrices(given, software);
  KernelConstants& constants = accelerator.kernels;
  const double slowness = 1 / software.dequantize_speed;
  constants.min_rows *= slowness;
  constants.dequantize_rows *= slowness;
  constants.weight_only_floor *= slowness;
  return accelerator;
}

Accelerator for_decode_attention(const Accelerator& given, const ServingSoftware& software) {
  Accelerator accelerator = for_streams(given, software, software.kv_read_speed);
  KernelConstants& constants = accelerator.kernels;
  const double slowness = 1 / software.decode_attention_speed;
  constants.decode_min_rows *= slowness;
  constants.fp8_cache_flops *= slowness;
  constants.decode_block_time *= slowness;
  return accelerator;
}

// About the mean of the largest of `count` standard normal draws.
double largest_of(int count) { return count > 1 ? std::sqrt(2 * std::log(count)) - 0.6 : 0; }

}  // namespace

LayerKernels::LayerKernels(const ServingSoftware& software, ModelSlice slice, const Accelerator& accelerator,
                           AttentionKernel attention)
    : software_(&software),
      slice_(std::move(slice)),
      attention_(attention),
      streams_(for_streams(accelerator, software), software.ideal),
      plain_(for_plain_weights(accelerator, software), software.ideal),
      fp4_(for_matrices(accelerator, software, software.fp4_read_speed), software.ideal),
      unpacking_(for_unpacking(accelerator, software), software.ideal),
      decoding_(for_decode_attention(accelerator, software), software.ideal),
      shape_(attention_shape()) {}

LayerKernels::Driven::Driven(const Accelerator& driven, bool ideal)
    : accelerator(std::make_shared<const Accelerator>(driven)), kernels(*accelerator, ideal) {}

LayerKernels LayerKernels::logging_to(insight::KernelLog& log, double times) const {
  LayerKernels copy = *this;
  copy.log_ = &log;
  copy.log_times_ = times;
  return copy;
}

void LayerKernels::repeat_logged(std::size_t entries, double times) const {
  for (; entries < log_->size(); ++entries) {
    insight::NamedKernel& kernel = (*log_)[entries];
    kernel = {kernel.name, kernel.type, kernel.work * times, kernel.cost * times};
  }
}

KernelCost LayerKernels::logged(const insight::NamedKernel& kernel) const {
  log_->push_back(kernel);
  repeat_logged(log_->size() - 1, log_times_);
  return kernel.cost;
}

KernelCost LayerKernels::logged(const costs::Attention& shape, const KernelCost& cost) const {
  return logged({shape.phase == AttentionPhase::decode ? "decode attention" : "prefill attention", shape.type,
                 costs::least_work(shape), cost});
}

KernelCost LayerKernels::product(const models::Matrix& matrix, const MatrixFormat& format, double rows,
                                 double padded, double groups) const {
  const KernelCost cost = multiply(matrix, format, padded, groups);
  if (!log_) return cost;
  costs::Gemm shape{.m = rows, .n = matrix.n, .k = matrix.k, .type = format.arithmetic, .groups = groups};
  if (format.unpacked || !quantized(format.stored)) shape.weights = format.stored;
  return logged({products, shape.type, costs::least_work(shape), cost});
}

KernelCost LayerKernels::multiply(const models::Matrix& matrix, const MatrixFormat& format, double rows,
                                  double groups) const {
  costs::Gemm gemm{.m = rows,
                   .n = matrix.n,
                   .k = matrix.k,
                   .type = format.arithmetic,
                   .groups = groups,
                   .quantizes_input = true};
  const double stored = costs::bytes_per_weight(format.stored);
  const int expands_from = software_->expands_weights_from;
  if (format.unpacked && expands_from > 0 && rows >= expands_from)
    return streams_.kernels.stream(Bytes(groups * matrix.parameters() * (stored + bytes_of(gemm.type)))) +
           plain_.kernels.gemm(gemm);
  if (format.unpacked || (!quantized(format.stored) && stored != bytes_of(gemm.type)))
    gemm.weights = format.stored;
  if (format.unpacked) return unpacking_.kernels.gemm(gemm);
  return (gemm.type == NumberType::fp4 ? fp4_ : plain_).kernels.gemm(gemm);
}

// Kernels for experts and for packed weights are written for small batches, and so are an engine's own.
double LayerKernels::padded_rows(const MatrixFormat& format, double tokens) const {
  if (software_->ideal || format.unpacked || software_->processor_bandwidth > Bandwidth()) return tokens;
  const KernelConstants& constants = plain_.accelerator->kernels;
  return std::max(tokens, bytes_of(format.arithmetic) < 2 ? constants.narrow_tile_rows : constants.tile_rows);
}

KernelCost LayerKernels::elementwise(double values, double passes) const {
  const Bytes traffic(values * bytes_of(slice_.precision.activations) * passes);
  const KernelCost cost = streams_.kernels.stream(traffic, 0);
  return log_ ? logged({"element-wise kernels", slice_.precision.activations, {.traffic = traffic}, cost})
              : cost;
}

KernelCost LayerKernels::dense_part(const models::LayerShape& shape, double tokens) const {
  // Two norms that each read and write the residual and their input, the rotation of Q and K, the activation.
  const double norms = 8.0 * static_cast<double>(slice_.model->hidden);
  const double rotation = 2 * (shape.heads * shape.key_dim + shape.kv_values_per_token);
  KernelCost cost =
      elementwise(tokens * (norms + rotation + mlp_width(shape.mlp)), software_->elementwise_passes);
  const Precision& precision = slice_.precision;
  for (const models::Matrix& matrix : shape.attention)
    cost += product(matrix, precision.attention, tokens, padded_rows(precision.attention, tokens));
  for (const models::Matrix& matrix : shape.mlp)
    cost += product(matrix, precision.mlp, tokens, padded_rows(precision.mlp, tokens));
  return cost;
}

// Tokens choose experts evenly and independently, so an expert is read with chance 1 - (1 - k/E)^tokens.
// The layer waits for the rank that chance gave most.
KernelCost LayerKernels::routed_experts(double tokens) const {
  const Experts& experts = *slice_.model->experts;
  const int ranks = slice_.layout.expert;
  const double local = static_cast<double>(experts.count) / ranks;
  const double chosen = static_cast<double>(experts.per_token) / static_cast<double>(experts.count);
  const double chance = 1 - std::pow(1 - chosen, tokens);
  const double luck = software_->ideal ? 0 : largest_of(ranks);
  const double touched = std::min(local, local * chance + luck * std::sqrt(local * chance * (1 - chance)));
  const double mean_rows = tokens * chosen * local;
  const double rows = std::max(touched, mean_rows + luck * std::sqrt(mean_rows * (1 - 1.0 / ranks)));

  const double scatter_and_gather = 3.0 * static_cast<double>(slice_.model->hidden);
  KernelCost cost =
      elementwise(rows * (scatter_and_gather + mlp_width(slice_.sparse.expert)), software_->routing_passes);
  for (const models::Matrix& matrix : slice_.sparse.expert)
    cost += product(matrix, slice_.precision.experts, rows / touched, rows / touched, touched);
  return cost;
}

KernelCost LayerKernels::layers(double tokens, double routed_tokens) const {
  KernelCost cost;
  std::size_t entries = log_ ? log_->size() : 0;
  const auto add = [&](const KernelCost& one, Count layers) {
    cost += one * static_cast<double>(layers);
    if (log_) repeat_logged(std::exchange(entries, log_->size()), static_cast<double>(layers));
  };
  if (slice_.dense_layers > 0) add(dense_part(slice_.dense, tokens), slice_.dense_layers);
  if (slice_.expert_layers > 0) {
    const MatrixFormat plain{WeightFormat::bf16, slice_.precision.activations};
    add(dense_part(slice_.sparse, tokens) + product(slice_.sparse.router, plain, tokens, tokens) +
            routed_experts(routed_tokens),
        slice_.expert_layers);
  }
  return cost;
}

KernelCost LayerKernels::head(double tokens) const {
  return product(slice_.head, slice_.precision.head, tokens, padded_rows(slice_.precision.head, tokens));
}

costs::Attention LayerKernels::attention_shape() const {
  const models::LayerShape& shape = slice_.dense;
  // Without a fused kernel, each query head reads its group's K and V for itself.
  const bool rereads = attention_ == AttentionKernel::unfused && !software_->ideal;
  return {.kernel = attention_,
          .type = slice_.precision.activations,
          .kv_type = slice_.precision.kv,
          .heads = shape.heads,
          .kv_heads = rereads ? shape.heads : shape.kv_heads,
          .key_dim = shape.key_dim,
          .value_dim = shape.value_dim};
}

KernelCost LayerKernels::prompt_attention(double sequences, double tokens,
                                          const PromptAttention& sums) const {
  costs::Attention shape = shape_;
  shape.sequences = sequences;
  shape.queries = tokens;
  shape.keys = sums.keys;
  shape.pairs = sums.pairs;
  const KernelCost cost = streams_.kernels.attention(shape) * (1 / software_->prefill_attention_speed);
  return log_ ? logged(shape, cost) : cost;
}

KernelCost LayerKernels::decode_attention(double sequences, double queries_each, double context) const {
  costs::Attention shape = shape_;
  shape.phase = AttentionPhase::decode;
  shape.sequences = sequences;
  shape.queries = sequences * queries_each;
  shape.keys = sequences * context;
  shape.pairs = shape.keys * queries_each;
  // With the up-projections absorbed, all heads attend to the one latent (arXiv 2405.04434).
  if (const std::optional<LatentAttention>& latent = slice_.model->latent) {
    shape.kv_heads = 1;
    shape.key_dim = static_cast<double>(latent->kv_rank + latent->rope_dim);
    shape.value_dim = static_cast<double>(latent->kv_rank);
    shape.kv_values_per_token = slice_.dense.kv_values_per_token;
  }
  return log_ ? logged(shape, decode_cost(shape)) : decode_cost(shape);
}

KernelCost LayerKernels::decode_cost(costs::Attention shape) const {
  if (software_->grouped_rereads > 0 && !slice_.model->latent) {
    const double idle =
        std::min(1.0, processors_of(*decoding_.accelerator) / (shape.sequences * shape.kv_heads));
    const double reads = 1 + software_->grouped_rereads * (1 - shape.kv_heads / shape.heads) * idle * idle;
    shape.kv_heads = std::min(shape.heads, shape.kv_heads * reads);
  }
  const KernelCost cost = decoding_.kernels.attention(shape);
  constexpr double smallest_tiled_group = 4;
  if (software_->decode_tile_rows == 0 || shape.heads < smallest_tiled_group * shape.kv_heads) return cost;
  const Flops padded(2 * software_->decode_tile_rows * shape.keys * shape.kv_heads *
                     (shape.key_dim + shape.value_dim));
  const Duration arithmetic = decoding_.kernels.roofline(padded, Bytes(), shape.type).compute_bound;
  if (arithmetic <= cost.compute_bound + cost.memory_bound) return cost;
  return {arithmetic, Duration(), cost.launch_bound, arithmetic, cost.memory_busy};
}

}  // namespace roofcast::workloads::serving
