# A few labels for each document. The traffic is made up.
name: Tagging
cluster: {nodes: 1, node: {accelerator: h100-sxm, accelerators: 2}}
workload:
  kind: serving
  model: qwen3-0.6b
  requests: {count: 200, rate: 2/s, input_tokens: 600, output_tokens: 10}
  slo: {latency: 300 ms}
expect:
  metrics.slo_met: true
