# One training job on three clouds and on owned machines. This file holds the job, and the others change
# only the cluster. Try:
#   roofcast compare scenarios/offers/*.yaml
#   roofcast compare scenarios/offers/*.yaml --set cluster.egress=100TB --csv offers.csv
name: AWS p5
cluster:
  base: aws/p5.48xlarge  # at its list price; for a quote, add node: 3.90 USD/GPU/h under price
  nodes: 8
  storage: {base: aws/fsx-lustre-persistent-250, size: 12 TiB}
  egress: 2 TB  # checkpoints and logs that are taken home
  price: {utilization: 60%}  # of the calendar, in which there is work; the storage stays in between
workload:
  kind: training
  model: llama-3.1-70b
  software: pytorch-compile
  sequence_length: 8192
  global_batch: 64
  micro_batch: 1
  sharding: fsdp  # every layer's weights cross the network, so the fabric counts
  recompute: full
  data: {sample_size: 33 kB, decode: 1 ms, workers: 4}
  tokens: 50e9
