# One of six services for two GPUs: `roofcast pack *.yaml`. The traffic is made up.
name: Chat
cluster: {nodes: 1, node: {accelerator: h100-sxm, accelerators: 2}}
workload:
  kind: serving
  model: llama-3.1-8b
  requests: {count: 200, rate: 1/s, input_tokens: 800, output_tokens: 100}
  slo: {ttft: 400 ms, tpot: 20 ms}
expect:
  metrics.slo_met: true
