# Why did more FLOPS not help decoding? This is lesson 1 with a one-line edit, for a class that has no browser.
# Guess first, and then set it beside the lesson:
#
#   roofcast compare ../../lessons/01-memory-wall.yaml more-flops.yaml
base: ../../lessons/01-memory-wall.yaml
name: Twice the FLOPS
cluster: {scaled: {flops: 2}}
expect:
  bottleneck: memory_bandwidth
  metrics.tpot_s.mean: {min: 0.00448} # 7.5e9 weights x 2 bytes / 3.35 TB/s
