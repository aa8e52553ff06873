# Folds the four tables into sums, with everything in host memory.
let: {rounds: passes}

buffers:
  sums:  {placement: host}
  index: {placement: host}
  early: {placement: host}
  log:   {placement: host}
  late:  {placement: host}

steps:
  - for: r
    count: rounds
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: early, 1: sums}}
      - barrier
  - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
  - barrier
  - for: r
    count: rounds
    do:
      - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
      - barrier
      - {dispatch: fold, cover: lanes, bind: {0: late, 1: sums}}
      - barrier
