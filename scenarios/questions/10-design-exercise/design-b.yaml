# A submission that passes for less.
base: exercise.yaml
name: Four L4 with 4-bit weights
cluster: {nodes: 4, node: {accelerator: l4}, price: {spot: 0.30 USD/h}}
workload: {weights: awq-int4}
expect: null
