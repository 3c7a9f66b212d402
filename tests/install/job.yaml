# The job that each install route must answer as the build does.
cluster: {base: aws/p5.48xlarge, nodes: 8}
workload:
  kind: training
  model: llama-3.1-70b
  sequence_length: 8192
  global_batch: 128
  parallelism: {tensor: 4, pipeline: 4, context: 2}
