effects:
  - claim: Bandwidth steps down from L1 to L2 to DRAM
    run: --sweep single --set kernel=ladder --set traffic=60MiB --set footprint=8KiB,1MiB,16MiB
    metric: bandwidth
    falls: 3
  - claim: Left of the ridge, more arithmetic costs no time
    run: --sweep single --set kernel=mixed --set footprint=16MiB --set traffic=15MiB --set intensity=0.5,2
    metric: time
    flat: 1.05
  # A fifteenth of an MI50 has its ridge near 1 FLOP/B, and takes little work to fill.
  - claim: Right of the ridge, more arithmetic gains no FLOP rate
    run: >-
      --sweep single --set kernel=mixed --set footprint=1MiB --set traffic=1MiB --set intensity=32,64
      --device model:mi50:compute_units=4
    metric: gflops
    flat: 1.15
  - claim: The ridge point of a cache lies left of that of DRAM
    run: --sweep single --set kernel=ridge --set fmas=384 --set footprint=32MiB,256KiB
    metric: ridge
    falls: 1.5
  - claim: Fusing steps cuts the traffic
    run: --sweep single --set n=128 --set depth=1,2,4
    metric: global_bytes
    falls: 3
  - claim: Fusing steps saves time
    run: --sweep single --set n=256 --set depth=1,4 --device model:mi50:compute_units=16:bandwidth=128
    metric: time
    falls: 1.3
on_cards:
  - --sweep single --set kernel=ridge --set invocations=1Ki --set fmas=256 --set footprint=64KiB --set traffic=256KiB
  - --sweep single --set n=35 --set steps=9
