# Is the trial machine what was quoted? The cluster here is the quote. The files beside it are made up: one GPU is
# slow, another's PCIe link has half its rate, and the network and the storage fall far short.
#
#   roofcast calibrate probe.json nccl-*.txt topo.txt fio.json --job job.yaml --out trial.yaml
#   roofcast run job.yaml --set cluster.calibration=trial.yaml --set expect=null
name: Llama 3.1 8B on two nodes, as quoted
cluster:
  nodes: 2
  node: {accelerator: h100-sxm, accelerators: 8}
  network: {kind: infiniband, bandwidth: 3200 Gb/s}
  storage: {bandwidth: 10 GB/s, scope: shared}
workload:
  kind: training
  model: llama-3.1-8b
  sequence_length: 4096
  global_batch: 32
  micro_batch: 2
  recompute: none
  tokens: 10e9
  checkpoint: {interval: 30 min}
expect:
  time_shares.network: {max: 0.1} # the quoted network hides behind the kernels
