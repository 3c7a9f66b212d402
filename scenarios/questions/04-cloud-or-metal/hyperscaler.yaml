# Three made-up quotes for 32 H100s, each in its own unit. This file also holds the job.
#
#   roofcast compare *.yaml --html offers.html --csv offers.csv
#   roofcast compare *.yaml --set workload=chat.json   # the other workload
name: Hyperscaler
cluster:
  base: aws/p5.48xlarge
  nodes: 4
  storage: {bandwidth: 5 GB/s, scope: shared, size: 100 TB}  # the dataset stays between jobs
  egress: 20 TB/month
  price:
    node: 3.90 USD/GPU/h
    date: 2026-11-02
    storage: 0.14 USD/GB/month
    egress: 0.09 USD/GB
    utilization: 60%  # of the calendar, in which there is work; give every offer the same
workload:
  kind: training
  model: llama-3.1-8b
  software: pytorch-compile
  sequence_length: 8192
  global_batch: 32
  sharding: fsdp
  tokens: 20e9
expect:
  cost.complete: true
