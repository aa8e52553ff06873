
buffers:
  index: {placement: device}
  sums: {placement: device}
  early: {placement: device}
  late: {placement: host}
  log: {placement: host}
steps:
  - for: half
    count: 2
    do:
      - {if: half == 1, do: [copy: {from: late, to: early}]}
      - barrier
      - for: turn
        count: 2 * passes
        do:
          - {dispatch: fold, cover: lanes, bind: {0: "turn % 2 == 0 ? index : early", 1: sums}}
          - barrier
      - if: half == 0
        do:
          - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
          - barrier
