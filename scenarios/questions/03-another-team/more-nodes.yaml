# One more leaf of the newer nodes. A list replaces that of the base, so both pools are written out.
base: as-is.yaml
name: 8 more nodes
cluster:
  pools:
    - {name: new, nodes: 40, node: {accelerator: h100-sxm, accelerators: 8}, price: {node: 20 USD/h}}
    - {name: old, nodes: 8, node: {accelerator: a100-sxm-80gb, accelerators: 8}, price: {node: 10 USD/h}}
