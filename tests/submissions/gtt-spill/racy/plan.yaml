
buffers:
  index: {placement: device}
  sums: {placement: device}
  early: {placement: host}
  late: {placement: host}
  stage: {size: 4 * unit, placement: device}
  log: {placement: host}
steps:
  - for: half
    count: 2
    do:
      - copy: {from: "half == 0 ? early : late", to: stage}
      - barrier
      - for: turn
        count: 2 * passes
        do:
          - {dispatch: fold, cover: lanes, bind: {0: "turn % 2 == 0 ? index : stage", 1: sums}}
      - if: half == 0
        do:
          - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
          - barrier
