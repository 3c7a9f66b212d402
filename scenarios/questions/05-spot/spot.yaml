# Is spot cheaper after the lost work? The base has the job, its deadline and made-up prices.
#
#   roofcast compare on-demand.yaml spot.yaml
#   roofcast compare on-demand.yaml spot.yaml --set workload.checkpoint.async=true --set expect=null
#
# On paper: 988 GB at 5 GB/s take 198 s, which the notice does not cover. With a loss every 6 h, the best
# interval is near sqrt(2 x 198 s x 6 h) = 49 min, less two thirds of the write.
base: on-demand.yaml
name: Spot
cluster:
  spot:
    mean_lifetime: 48 h  # of one node, so one of the eight goes every 6 h
    group: 1             # nodes that go together
    notice: 2 min
    replacement: 15 min
  storage: {bandwidth: 5 GB/s, scope: shared}
  price: {spot: 25 USD/h}
workload:
  checkpoint: {interval: auto, restart: 10 min}
expect:
  checkpoint.write_s: [195, 201]
  checkpoint.interval_s: [2640, 3000]
  checkpoint.fits_notice: false
