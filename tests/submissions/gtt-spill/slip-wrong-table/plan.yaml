# The second copy brings in early again instead of late.
buffers:
  index: {placement: device}
  early: {placement: host}
  late: {placement: host}
  log: {placement: host}
  sums: {placement: device}
  cache: {size: 4 * unit, placement: device}

steps:
  - copy: {from: early, to: cache}
  - barrier
  - for: pass
    count: passes
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: cache, 1: sums}}
      - barrier
  # The log is read once, so it may as well stay where it is.
  - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
  - copy: {from: early, to: cache}
  - barrier
  - for: pass
    count: passes
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: cache, 1: sums}}
      - barrier
