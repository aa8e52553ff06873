effects:
  - claim: Fusion, and then a better layout, raise the rate of updates
    run: --set flow=vortex --set n=128 --set steps=4 --set kernel=split,fused,own
    metric: mlups
    rises: 3
  - claim: The step asks for half the bytes
    run: --set flow=vortex --set n=32 --set steps=4 --set kernel=split,fused,own
    metric: global_bytes
    falls: 1.9
  - claim: The layout saves far more sectors than bytes
    run: --set flow=vortex --set n=32 --set steps=4 --set kernel=fused,own
    metric: global_load_sectors
    falls: 5
  - claim: A small grid waits for its barriers, so four times the cells take the same time
    run: --set flow=vortex --set n=32,64 --set steps=4 --set kernel=own
    metric: time
    flat: 1.2
  - claim: A grid twice as fine has about a quarter of the error
    run: --set flow=vortex --set n=64 --set steps=32 --set period=32,64 --set kernel=own
    metric: error
    falls: 3
on_cards:
  - --set flow=porous --set n=5 --set steps=2 --set kernel=split,own
