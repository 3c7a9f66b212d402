# Tasks with dependencies, drawn by hand. Lines such as `# key: value` are options: remove the `# ` to use one.
# `roofcast run FILE` predicts it, and `roofcast explain FILE` says what to change first.
name: Load, multiply and reduce on 16 H100s

cluster:
  # A machine type brings its accelerators, network and price. `roofcast catalog machines` lists them.
  base: aws/p5.48xlarge
  nodes: 2
  storage: aws/gp3
  # Any of its figures can be replaced. Units are required: Gb/s is bits, and GB/s is bytes.
  # network: {bandwidth: 800 Gb/s}
  # Another tenant, and a slow node.
  # neighbors: [{resource: network, load: 50%}]
  # degraded: [{resource: pcie, speed: 50%, nodes: [0]}]

workload:
  kind: graph
  # Datasheet rates with no overhead, in place of tuned libraries and NCCL.
  # software: ideal
  # Tasks with no order between them run at once, and share what they use.
  tasks:
    - {id: load, op: read, size: 1 MB}
    - {id: copy, op: copy_to_device, size: 1 MB, after: [load]}
    - {id: multiply, op: gemm, m: 8192, n: 8192, k: 8192, dtype: bf16, after: [copy]}
    - {id: reduce, op: all_reduce, size: 1 GiB, after: [multiply]}
    # - {op: compute, flops: 2 TFLOP, bytes: 1 GB, rank: 1}
    # - {op: attention, phase: prefill, sequence_length: 8192, heads: 32, head_dim: 128}
    # - {op: send, size: 256 MB, from: 0, to: 8, after: [multiply]}
    # - {op: wait, duration: 5 ms, after: [reduce]}

# A check that fails gives exit status 4, for CI.
# expect: {metrics.time_s: {max: 0.1}}
