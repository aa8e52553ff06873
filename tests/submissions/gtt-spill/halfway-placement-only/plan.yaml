# Index, early and sums live in VRAM, but late still crosses the link on every pass.
buffers:
  index: {placement: device}
  early: {placement: device}
  late: {placement: host}
  log: {placement: host}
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
