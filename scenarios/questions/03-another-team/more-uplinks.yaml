# A full spine. Uplinks have no price of their own, so theirs goes into the nodes': a made-up 14,600 USD a
# month is 20 USD/h, or 0.50 USD/h for each of the 40 nodes.
base: as-is.yaml
name: Twice the uplinks
cluster:
  pools:
    - {name: new, nodes: 32, node: {accelerator: h100-sxm, accelerators: 8}, price: {node: 20.50 USD/h}}
    - {name: old, nodes: 8, node: {accelerator: a100-sxm-80gb, accelerators: 8}, price: {node: 10.50 USD/h}}
  network: {oversubscription: 1}
