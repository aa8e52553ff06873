buffers:
  index: {placement: device}
  early: {placement: device}
  late: {placement: device}
  log: {placement: device}
  sums: {placement: device}
steps:
  - for: pass
    count: passes
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: early, 1: sums}}
      - barrier
  - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
  - barrier
  - for: pass
    count: passes
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: late, 1: sums}}
      - barrier
