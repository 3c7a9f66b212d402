# An inference service. Lines such as `# key: value` are options: remove the `# ` to use one.
# `roofcast run FILE` predicts it, and `roofcast explain FILE` says what to change first.
name: Llama 3.1 8B on two H100s

cluster:
  # Describe a node, as here, or name a machine type, as in `base: aws/p5.48xlarge`.
  # `roofcast catalog accelerators` and `roofcast catalog machines` list them.
  nodes: 1
  node: {accelerator: h100-sxm, accelerators: 2}
  # Your own quote, which gives the cost of a million tokens.
  price: {node: 3 USD/GPU/h}

workload:
  kind: serving
  # A name from `roofcast catalog models`, or the path of a Hugging Face config.json.
  model: llama-3.1-8b
  software: vllm
  # weights: fp8
  # kv_cache: fp8
  # Accelerators for one replica. There are as many replicas as fit.
  parallelism: {tensor: 1}
  # router: round-robin
  # engine: {max_batch: 128, memory_fraction: 90%}
  # speculative: {draft_tokens: 3, acceptance: 70%}

  # To replay a log of your own, put `trace: FILE` in place of these four keys.
  requests:
    count: 500
    rate: 10/s
    input_tokens: {mean: 1000, deviation: 500, max: 8000}
    output_tokens: {min: 100, max: 300}
    # Arrivals are Poisson at 1, and come in bursts above it.
    # burstiness: 2
    # shared_prefix: {tokens: 64, groups: 4}

  # `roofcast plan FILE` finds the cheapest fleet that meets this.
  slo: {ttft: 500 ms, tpot: 30 ms, percentile: 99}

# A check that fails gives exit status 4, for CI.
# expect: {metrics.slo_met: true}
