effects:
  - claim: A load takes ever longer from LDS, from a cache and from host memory
    run: --set mode=chase --set footprint=32KiB --set memory=lds,device,host --set steps=2048
    metric: latency
    rises: 40
  - claim: Latency rises as the footprint outgrows L1 and then L2
    run: --set mode=chase --set memory=device --set footprint=4KiB,256KiB,16MiB --set steps=4096
    metric: latency
    rises: 3.5
  - claim: Neither the launch nor the warming of the caches is in the latency
    run: --set mode=chase --set memory=device --set footprint=64KiB,2MiB --set steps=1024,4096
    metric: latency
    flat: 1.1
  - claim: The model has no TLB, and says so
    run: --set mode=pages --set memory=device --set footprint=64KiB --set span=64KiB,8MiB --set steps=1024
    metric: latency
    flat: 1.01
    note: TLBs
  - claim: Bandwidth grows with the loads in flight
    run: --set mode=walkers --set memory=device --set footprint=2MiB --set walkers=1,4,16
    metric: bandwidth
    rises: 12
  - claim: It stops growing once they fill the link
    run: --set mode=walkers --set memory=host --set footprint=2MiB --set walkers=128,512
    metric: bandwidth
    flat: 1.1
on_cards:
  - --sweep quick --set mode=chase --set footprint=4KiB --set memory=lds,device,host --set steps=40
  - --sweep quick --set mode=walkers --set footprint=64KiB --set walkers=7 --set memory=device,host
