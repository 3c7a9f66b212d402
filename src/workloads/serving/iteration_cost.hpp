// What an iteration costs on one stage, from the batch's sums.
#pragma once

#include <limits>
#include <memory>

#include "layer_kernels.hpp"
#include "memo.hpp"
#include "policy.hpp"
#include "stage_links.hpp"

namespace roofcast::workloads::serving {

// 0 + 1 + ... + (steps - 1).
inline double growths_in(Count steps) { return 0.5 * steps * (steps - 1); }

// Step i of a stretch, from 0, costs this plus i times the growths, while i < linear_steps.
struct StepCost {
  costs::KernelCost matrices;
  costs::KernelCost attention;
  costs::KernelCost attention_growth;
  ExchangeTimes exchanges;
  Duration host;  // scheduling, sampling and the gaps between kernels
  Duration host_growth;
  Duration host_beside;  // launches, and the scheduling that overlaps
  Duration hiding;       // the time that they can run beside; what is left of them is in `host`
  Count linear_steps = std::numeric_limits<Count>::max();

  // Part by part, as the instruction that compilers choose for the whole is slow to start.
  void clear() {
    matrices = attention = attention_growth = {};
    for (costs::TransferTime& exchange : exchanges) exchange = {};
    host = host_growth = {};
    linear_steps = std::numeric_limits<Count>::max();
  }

  Duration time() const {
    Duration sum = matrices.time() + attention.time() + host;
    for (const costs::TransferTime& exchange : exchanges) sum += exchange.total();
    return sum;
  }
  Duration growth() const { return attention_growth.time() + host_growth; }
  Duration time(Count steps) const { return time() * steps + growth() * growths_in(steps); }
};

class IterationCost {
 public:
  // A decoding request has `queries` tokens in a step: its last one, and those that `draft` proposes.
  IterationCost(const ServingSoftware& software, Count queries, LayerKernels kernels, StageLinks links,
                std::unique_ptr<IterationCost> draft = nullptr);

  void cost(const Batch& batch, StepCost& step);
  // Of a step of so many requests with no context.
  Duration bare_step(Count requests);
  // The kernels that cost() adds up, by name.
  insight::KernelLog kernels_of(const MeanBatch& batch) const;

 private:
  struct TokenCost {
    costs::KernelCost kernels;
    ExchangeTimes exchanges;
  };
  struct HeadCost {
    costs::KernelCost kernels;
    costs::TransferTime gather;
  };
  // Between two powers of two, as a line in the mean context.
  struct AttentionSegment {
    costs::KernelCost start;
    costs::KernelCost per_token;
  };

  void add_pass(const Batch& batch, double times, StepCost& step);
  void log_pass(const MeanBatch& batch, double times, insight::KernelLog& log) const;
  TokenCost token_cost(Count tokens, Count routed_tokens) const;
  HeadCost head_cost(Count tokens) const;
  void add_prompt_attention(const PromptChunks& prompts, StepCost& step) const;
  void add_decode_attention(Count sequences, const Contexts& contexts, double layers, StepCost& step);
  void add_host(const Batch& batch, StepCost& step) const;

  const ServingSoftware* software_;
  LayerKernels kernels_;
  StageLinks links_;
  std::unique_ptr<IterationCost> draft_;
  Count queries_;
  Count groups_;
  double window_layers_ = 0;
  double full_layers_ = 0;
  Duration layer_gaps_;
  Memo<TokenCost> token_costs_;
  Memo<HeadCost> head_costs_;
  Memo<AttentionSegment> segments_;
};

}  // namespace roofcast::workloads::serving
