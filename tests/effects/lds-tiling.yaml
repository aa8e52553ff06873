effects:
  - claim: Tiles, and then blocks, cut the traffic
    run: --set n=64
    metric: global_bytes
    falls: 32
  - claim: A second stage saves the blocked kernel a barrier in each turn
    run: --set kernel=blocked --set n=66 --set stages=1,2
    metric: barriers
    falls: 1.9
  - claim: Rows that start on a vec4 take fewer loads
    run: --set kernel=blocked --set block=8 --set depth=8 --set n=63,64
    metric: global_load_requests
    falls: 3
