format: 1
cut:
  - flow=plate steps=100
figures:
  # The grid has 2 * n * n cells, and two lattices of nine floats each.
  - {metric: bandwidth, memory: 144 * n * n}
effects:
  - claim: Fusion, and then a better layout, raise the rate of updates
    set: flow=vortex kernel=split,fused,own
    metric: mlups
    rises: 1.5
    card: {set: n=1024}
    model: {set: n=128 steps=4, factor: 3}
  - claim: The step asks for half the bytes
    set: flow=vortex n=32 steps=4 kernel=split,fused,own
    metric: global_bytes
    falls: 1.9
    model: {}
  - claim: The layout saves far more sectors than bytes
    set: flow=vortex n=32 steps=4 kernel=fused,own
    metric: global_load_sectors
    falls: 5
    model: {}
  - claim: A small grid waits for its barriers, so four times the cells take the same time
    set: flow=vortex n=32,64 steps=4 kernel=own
    metric: time
    flat: 1.2
    model: {}
  - claim: A grid twice as fine has about a quarter of the error
    set: flow=vortex n=64 steps=32 period=32,64 kernel=own
    metric: error
    falls: 3
    model: {}
