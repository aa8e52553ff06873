buffers:
  index: {placement: device}
  early: {placement: host}
  late: {placement: host}
  log: {placement: host}
  sums: {placement: bar}
  hot: {size: 4 * unit}
steps:
  - {submit: load, queue: transfer, do: [copy: {from: early, to: hot}]}
  - wait: load
  - for: pass
    count: passes
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: hot, 1: sums}}
      - barrier
  - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
  - barrier
  - copy: {from: late, to: hot}
  - barrier
  - for: pass
    count: passes
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: hot, 1: sums}}
      - barrier
