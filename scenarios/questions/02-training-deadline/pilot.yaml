# The pilot: eight of the model's 80 layers, as all of it does not train on one node. pilot-steps.csv is made up.
#
#   roofcast validate pilot-steps.csv --job pilot.yaml
#   roofcast calibrate pilot-steps.csv --job pilot.yaml --out profile.yaml
name: A pilot on 8 H100s
cluster: {base: aws/p5.48xlarge, nodes: 1}
workload:
  kind: training
  model: {base: llama-3.1-70b, layers: 8}
  software: megatron-core
  sequence_length: 8192
  global_batch: 16
  # As the pilot ran, so that its times are not set against a better choice.
  micro_batch: 1
  recompute: none
  parallelism: {tensor: 4}
