# The cheapest submission, which fails when its only node is taken.
base: exercise.yaml
name: One L40S
cluster: {nodes: 1, node: {accelerator: l40s}, price: {spot: 0.90 USD/h}}
workload: {weights: fp8}
expect: null
