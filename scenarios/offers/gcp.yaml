# The job of aws.yaml on Google Cloud: the same GPUs behind a quarter of the network.
base: aws.yaml
name: Google A3
cluster:
  base: gcp/a3-highgpu-8g
  nodes: 8
  storage: {base: gcp/pd-ssd, size: 1.5 TiB}  # in each node
  egress: 2 TB
  price: {utilization: 60%}
