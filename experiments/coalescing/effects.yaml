format: 1
cut:
  - kernel=particles steps=8
figures:
  - {metric: bandwidth, when: kernel != 'particles', memory: 4 * (fields + 1) * n}
  # Each step reads nine floats of every particle again.
  - {metric: bandwidth, when: kernel == 'particles', memory: 36 * n}
effects:
  - claim: A stride multiplies the sectors, up to one for each lane
    set: kernel=strided n=4096 stride=1,2,4,16 offset=0
    metric: global_load_sectors
    rises: 15
    model: {}
  - claim: Beyond that it adds none, and the model says what it leaves out
    set: kernel=strided n=4096 stride=16,32 offset=0
    metric: global_load_sectors
    flat: 1.01
    model: {note: DRAM pages}
  - claim: A stride costs bandwidth
    set: kernel=strided offset=0
    metric: bandwidth
    falls: 2
    card: {set: "stride=1,8"}
    model: {set: "stride=1,16 n=256Ki", factor: 1.5}
  - claim: An offset adds a sector to each request
    set: kernel=strided n=4096 stride=1 offset=0,1
    metric: global_load_sectors
    rises: 1.2
    model: {}
  - claim: An offset costs little time, since the caches hide it
    set: kernel=strided stride=1 offset=0,1
    metric: bandwidth
    flat: 1.4
    card: {}
    model: {set: n=512Ki, factor: 1.03}
  - claim: One field comes faster from a struct of arrays
    set: kernel=structs,arrays fields=1
    metric: time
    falls: 2
    card: {}
    model: {set: n=4096, metric: global_load_sectors, factor: 7.5}
  - claim: An array of structs takes as long for one field as for all
    set: kernel=structs fields=1,8
    metric: time
    flat: 2
    card: {}
    model: {set: n=256Ki, factor: 1.05}
