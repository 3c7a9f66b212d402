# Machines that are bought, and written off over the two years of the comparison.
base: hyperscaler.yaml
name: Owned
cluster:
  base: nvidia/dgx-h100
  nodes: 4
  storage: {bandwidth: 5 GB/s, scope: shared, size: 100 TB}
  price:
    owned: {purchase: 300000 USD, life: 2 years, upkeep: 20000 USD/year}
    storage: 2500 USD/month
    utilization: 60%
