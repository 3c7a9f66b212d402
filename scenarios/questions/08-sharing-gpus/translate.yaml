# Short texts in, and as many tokens out. The traffic is made up.
name: Translation
cluster: {nodes: 1, node: {accelerator: h100-sxm, accelerators: 2}}
workload:
  kind: serving
  model: qwen3-1.7b
  requests: {count: 200, rate: 1/s, input_tokens: 80, output_tokens: 80}
  slo: {ttft: 200 ms, tpot: 15 ms}
expect:
  metrics.slo_met: true
