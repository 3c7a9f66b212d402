# Completions in an editor, which must come at once. The traffic is made up.
name: Code completion
cluster: {nodes: 1, node: {accelerator: h100-sxm, accelerators: 2}}
workload:
  kind: serving
  model: qwen2.5-1.5b
  requests: {count: 200, rate: 3/s, input_tokens: 1500, output_tokens: 20}
  slo: {latency: 400 ms}
expect:
  metrics.slo_met: true
