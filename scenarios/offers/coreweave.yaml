# The job of aws.yaml on a GPU cloud with InfiniBand. The catalog has only its nodes' price, so those of storage
# and egress here are examples: put in your quote's.
base: aws.yaml
name: CoreWeave
cluster:
  base: coreweave/gd-8xh100ib-i128
  nodes: 8
  storage: {bandwidth: 3 GB/s, latency: 1 ms, scope: shared, size: 12 TiB}
  egress: 2 TB
  price:
    storage: 0.07 USD/GB/month
    egress: 0 USD/GB
    utilization: 60%
    # For a contract that is paid whether it is used or not:
    # node: 2.50 USD/GPU/h
    # reserved: true
