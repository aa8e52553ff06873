# Index and sums stay in VRAM, and early and late take turns in one cache beside them.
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
  - copy: {from: late, to: cache}
  - barrier
  - for: pass
    count: passes
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: cache, 1: sums}}
      - barrier
