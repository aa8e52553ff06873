format: 1
effects:
  - claim: Each kernel beats the one before it
    set: n=2048 kernel=naive,tiled,blocked block=4
    metric: gflops
    rises: 1.5
    card: {}
  - claim: Tiles, and then blocks, cut the traffic
    set: n=64
    metric: global_bytes
    falls: 32
    model: {}
  - claim: A second stage saves the blocked kernel a barrier in each turn
    set: kernel=blocked n=66 stages=1,2
    metric: barriers
    falls: 1.9
    model: {}
  - claim: Rows that start on a vec4 take fewer loads
    set: kernel=blocked block=8 depth=8 n=63,64
    metric: global_load_requests
    falls: 3
    model: {}
cut:
  - n=1000 kernel=tiled,blocked block=4
