# 256 or 512 GPUs, and in which layout, to finish by the date? failures.csv is made up.
#
#   roofcast plan run.yaml --set cluster.calibration=profile.yaml   # the profile comes from pilot.yaml
name: Llama 3.1 70B on 500 billion tokens
cluster:
  base: aws/p5.48xlarge
  nodes: 64
  storage: {bandwidth: 20 GB/s, scope: shared}
  price: {storage: 0.15 USD/GB/month}  # an example
  failures: {log: failures.csv, nodes: 16, span: 1 year}  # those of last year's cluster, not of this one
workload:
  kind: training
  model: llama-3.1-70b
  software: megatron-core
  sequence_length: 8192
  global_batch: 512
  tokens: 500e9
  parallelism: {tensor: 4, pipeline: 4}
plan:
  start: 2027-03-01
  deadline: 2027-03-23
  vary: {cluster.nodes: [32, 64]}  # the two offers
  alternatives: 3
expect:
  metrics.deadline_miss_chance: {max: 0.01}
