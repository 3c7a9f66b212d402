# A verdict of a few tokens on each message. The traffic is made up.
name: Moderation
cluster: {nodes: 1, node: {accelerator: h100-sxm, accelerators: 2}}
workload:
  kind: serving
  model: llama-3.2-1b
  requests: {count: 200, rate: 5/s, input_tokens: 300, output_tokens: 4}
  slo: {latency: 100 ms}
expect:
  metrics.slo_met: true
