effects:
  - claim: A stride multiplies the sectors, up to one for each lane
    run: --set kernel=strided --set n=4096 --set stride=1,2,4,16 --set offset=0
    metric: global_load_sectors
    rises: 15
  - claim: Beyond that it adds none, and the model says what it leaves out
    run: --set kernel=strided --set n=4096 --set stride=16,32 --set offset=0
    metric: global_load_sectors
    flat: 1.01
    note: DRAM pages
  - claim: A stride costs bandwidth
    run: --set kernel=strided --set n=256Ki --set stride=1,16 --set offset=0
    metric: bandwidth
    falls: 1.5
  - claim: An offset adds a sector to each request
    run: --set kernel=strided --set n=4096 --set stride=1 --set offset=0,1
    metric: global_load_sectors
    rises: 1.2
  - claim: But the caches hide it from the time
    run: --set kernel=strided --set n=512Ki --set stride=1 --set offset=0,1
    metric: time
    flat: 1.03
  - claim: One field takes an eighth of the sectors from a struct of arrays
    run: --set kernel=structs,arrays --set n=4096 --set fields=1
    metric: global_load_sectors
    falls: 7.5
  - claim: An array of structs takes as long for one field as for all
    run: --set kernel=structs --set n=256Ki --set fields=1,8
    metric: time
    flat: 1.05
on_cards:
  - --sweep quick --set kernel=particles --set n=300 --set steps=2
