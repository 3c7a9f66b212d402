# The replica that runs today. Does roofcast reproduce its benchmark? bench.json and gateway.csv are made up.
#
#   roofcast validate bench.json --job today.yaml
name: Today's fleet
cluster: {base: aws/g6e.xlarge, nodes: 1}  # one L40S in each node
workload:
  kind: serving
  model: llama-3.1-8b  # or the path of its config.json
  software: vllm@0.10.2
  weights: fp8  # --quantization
  engine:
    max_batch: 128        # --max-num-seqs
    memory_fraction: 0.9  # --gpu-memory-utilization
    max_length: 16384     # --max-model-len
  requests: {trace: gateway.csv}
  slo: {ttft: 2 s, percentile: 99}
expect:
  metrics.requests.rejected: {max: 0}
