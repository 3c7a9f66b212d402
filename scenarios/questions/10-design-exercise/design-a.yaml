# A submission that passes.
base: exercise.yaml
name: Two L40S
cluster: {nodes: 2, node: {accelerator: l40s}, price: {spot: 0.90 USD/h}}
workload: {weights: fp8}
expect: null
