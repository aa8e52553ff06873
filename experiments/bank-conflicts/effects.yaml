format: 1
cut:
  - kernel=tiled,task rows=1000
figures:
  - {metric: bandwidth, when: kernel != 'stride', memory: 8 * rows * columns}
effects:
  - claim: Tiles, and then the end of their conflicts, speed up a transpose
    metric: bandwidth
    rises: 1.1
    card: {set: "kernel=naive,task rows=largest"}
    model: {sweep: task, set: "height=32 kernel=naive,tiled,task rows=512 columns=2048", factor: 1.8}
  - claim: Tiles coalesce the stores
    set: height=32 kernel=naive,tiled rows=64 columns=64
    metric: global_store_sectors
    falls: 15
    model: {sweep: task}
  - claim: Each factor of two in the stride slows LDS
    set: kernel=stride
    metric: time
    rises: 3
    card: {set: "stride=1,8,32"}
    model: {sweep: task, set: "height=32 stride=1,2,4,8,16,32 rounds=32", factor: 6}
  - claim: An odd stride, or one word for all, costs nothing
    set: kernel=stride stride=0,1,3,31,33
    metric: time
    flat: 1.5
    card: {}
    model: {sweep: task, set: height=32 rounds=32, factor: 1.02}
  - claim: The taller the tile, the more its columns conflict
    set: kernel=tiled rows=32 columns=256
    metric: shared_bank_conflicts
    rises: 10
    model: {sweep: task}
