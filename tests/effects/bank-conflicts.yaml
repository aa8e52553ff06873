effects:
  - claim: Tiles, and then the end of their conflicts, speed up a transpose
    run: --sweep task --set height=32 --set kernel=naive,tiled,task --set rows=512 --set columns=2048
    metric: bandwidth
    rises: 1.8
  - claim: Tiles coalesce the stores
    run: --sweep task --set height=32 --set kernel=naive,tiled --set rows=64 --set columns=64
    metric: global_store_sectors
    falls: 15
  - claim: Each factor of two in the stride slows LDS
    run: --sweep task --set height=32 --set kernel=stride --set stride=1,2,4,8,16,32 --set rounds=32
    metric: time
    rises: 6
  - claim: An odd stride, or one word for all, costs nothing
    run: --sweep task --set height=32 --set kernel=stride --set stride=0,1,3,31,33 --set rounds=32
    metric: time
    flat: 1.02
  - claim: The taller the tile, the more its columns conflict
    run: --sweep task --set kernel=tiled --set rows=32 --set columns=256
    metric: shared_bank_conflicts
    rises: 10
