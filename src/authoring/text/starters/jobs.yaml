# Jobs that share a cluster. Lines such as `# key: value` are options: remove the `# ` to use one.
# `roofcast run FILE` predicts it, and `roofcast explain FILE` says what to change first.
name: Three jobs on 32 H100s

cluster:
  # A machine type brings its accelerators, network and price. `roofcast catalog machines` lists them.
  base: aws/p5.48xlarge
  nodes: 4
  # A thin spine, on which jobs under different leaf switches meet.
  # network: {oversubscription: 4, nodes_per_switch: 2}

workload:
  kind: jobs
  # scheduler: fifo
  # placement: spread
  # To replay a Slurm log beside these jobs or in their place, add `trace: FILE` with the output of sacct.
  jobs:
    - name: pretrain
      nodes: 3
      workload: {kind: training, model: llama-3.1-8b, sequence_length: 4096, global_batch: 96, steps: 200}
    # This one waits, as only one node is free.
    - name: finetune
      nodes: 2
      start: 1 min
      workload: {kind: training, model: llama-3.1-8b, sequence_length: 2048, global_batch: 32, steps: 100}
    # This one takes a part of a node.
    - name: chat
      accelerators: 1
      # start: 30 s
      workload:
        kind: serving
        model: llama-3.1-8b
        requests: {count: 200, rate: 2/s, input_tokens: 1000, output_tokens: 100}

# A check that fails gives exit status 4, for CI.
# expect: {metrics.jobs.completed: {min: 3}}
