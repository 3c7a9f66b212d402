# Why is the job slow? The four profiles are made up. The loader delivers a batch every 120 ms. A step's kernels take
# 60 ms, but 96 ms on rank 2, and its all-reduce takes 2 ms.
#
#   roofcast explain profiles                            # with no scenario, the cluster is guessed
#   roofcast explain job.yaml --set workload.loader_speed=2
name: Four A100s that wait
cluster:
  nodes: 1
  node: {accelerator: a100-sxm-80gb, accelerators: 4}
workload:
  kind: replay
  trace: profiles
expect:
  metrics.recorded_step_time_s: [0.119, 0.121]
