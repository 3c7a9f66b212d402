# Nothing is bought: the scheduler keeps each job under as few switches as it can.
base: as-is.yaml
name: Packed placement
workload: {placement: packed}
