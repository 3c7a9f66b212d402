# Today's cluster with the new team's jobs in its queue. The base has the two generations of GPUs, the made-up
# Slurm log and the jobs. Each other file here is one option, and this one must come first:
#
#   roofcast run as-is.yaml --csv jobs.csv
#   roofcast compare as-is.yaml more-nodes.yaml more-uplinks.yaml packed.yaml
base: ../../jobs/another-team.yaml
name: As it is
cluster:
  network: {oversubscription: "2:1", nodes_per_switch: 8}  # for leaves of unlike sizes, give workload.switches
workload:
  placement: spread
expect:
  metrics.jobs.rejected: {max: 0}
