# A two-year contract, which is paid whether there is work or not. The hardware is from its spec sheet.
base: hyperscaler.yaml
name: Bare metal
cluster:
  base: coreweave/gd-8xh100ib-i128  # a base of its own starts the cluster afresh
  nodes: 4
  network: {kind: roce, bandwidth: 400 Gb/s, nics: 2}
  storage: {bandwidth: 5 GB/s, scope: shared, size: 100 TB}
  egress: 20 TB/month
  price:
    node: 13000 USD/node/month
    date: 2026-11-09
    reserved: true
    storage: 4000 USD/month
    egress: 0 USD/GB
    utilization: 60%
