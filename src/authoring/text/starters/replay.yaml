# A recorded run, simulated again. Lines such as `# key: value` are options: remove the `# ` to use one.
# `roofcast run FILE` predicts it, and `roofcast explain FILE` says what to change first.
name: A profile from A100s, replayed on H100s

# The cluster to predict. `roofcast catalog accelerators` lists the names.
cluster:
  nodes: 1
  node: {accelerator: h100-sxm, accelerators: 8}
  # price: {node: 3 USD/GPU/h}

workload:
  kind: replay
  # A PyTorch profile or a Chakra trace, or a folder with one for each rank.
  # This one is made up: put your own in its place, and the cluster that recorded it below.
  trace: example-profile.json
  recorded_on:
    nodes: 1
    node: {accelerator: a100-sxm-80gb, accelerators: 8}
  # What if the host or the loader were twice as fast?
  # host_speed: 2
  # loader_speed: 2
  # What if launches came from a CUDA graph, or gradients were sent in half the bytes?
  # cuda_graphs: true
  # gradient_size: 50%

# A check that fails gives exit status 4, for CI.
# expect: {metrics.step_time_s: {max: 0.2}}
