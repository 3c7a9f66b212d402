# Long prompts, and nobody waits for them. The traffic is made up.
name: Summaries
cluster: {nodes: 1, node: {accelerator: h100-sxm, accelerators: 2}}
workload:
  kind: serving
  model: qwen2.5-7b
  requests: {count: 200, rate: 0.2/s, input_tokens: 4000, output_tokens: 150}
  slo: {latency: 8 s}
expect:
  metrics.slo_met: true
