effects:
  - claim: Tiles, and then blocks, cut the traffic
    run: --set n=64
    metric: global_bytes
    falls: 32
