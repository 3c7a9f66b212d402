# What spot.yaml is set against. Failures are left out, so that both can be checked on paper.
base: ../../spot-on-demand.yaml
name: On demand
cluster: {failures: null, storage: null}
workload: {checkpoint: null}
