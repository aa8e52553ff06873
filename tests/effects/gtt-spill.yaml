effects:
  - claim: Bandwidth falls off a cliff
    run: --set size=16MiB --set spill=0,10,100
    metric: bandwidth
    falls: 20
  - claim: An integrated GPU has none
    run: --set size=4MiB --set spill=0,100 --device model:radeon8060s
    metric: bandwidth
    flat: 1.01
