// A transformer's shape as matrices, parameters and KV bytes.
#pragma once

#include <vector>

#include "roofcast/spec/model.hpp"

namespace roofcast::models {

// Weights that map `k` inputs to `n` outputs.
struct Matrix {
  double n = 0;
  double k = 0;

  double parameters() const { return n * k; }
};

// What one of `tensor` ranks holds of a layer. Query heads are rounded up, and a KV head is never split.
struct LayerShape {
  std::vector<Matrix> attention;  // the projections, with Q, K and V fused; the output's is last
  std::vector<Matrix> mlp;        // up (with the gate) and down, of the dense MLP or of the shared experts
  std::vector<Matrix> expert;     // the same for one routed expert; empty in a dense layer
  Matrix router;                  // 0 x 0 in a dense layer
  double heads = 0;
  double kv_heads = 0;
  double key_dim = 0;  // of one head, as prefill and training compute it
  double value_dim = 0;
  double kv_values_per_token = 0;  // cached

  // Everything in the matrices but the routed experts.
  double dense_parameters() const;
  double expert_parameters() const;  // of one routed expert
};

enum class LayerKind : std::uint8_t { dense, experts };

LayerShape layer_shape(const Transformer& model, LayerKind kind, int tensor = 1);
Count layer_count(const Transformer& model, LayerKind kind);
LayerKind kind_of_layer(const Transformer& model, Count layer);

// The output head on one of `tensor` ranks; the input embedding has the same size.
Matrix output_head(const Transformer& model, int tensor = 1);

double parameters(const Model& model);
// Those that one token meets, with both embeddings.
double active_parameters(const Model& model);

// Of all layers, windowed or not, on one of `tensor` ranks.
Bytes kv_bytes_per_token(const Transformer& model, NumberType type, int tensor = 1);

// Query-key pairs that one head scores in a sequence, as a mean over layers.
double attended_pairs(const Transformer& model, double sequence_length);

// Forward and backward, with attention counted as masked and nothing recomputed: the numerator of MFU.
Flops training_flops_per_sample(const Model& model, Count sequence_length);

}  // namespace roofcast::models
