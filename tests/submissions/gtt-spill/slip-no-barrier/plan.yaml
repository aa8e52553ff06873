# No barrier ends a phase, so the log and the next copy can overlap its last fold.
buffers:
  sums: {placement: device}
  index: {placement: device}
  hot: {size: size / 4, placement: device}
  early: {placement: host}
  log: {placement: host}
  late: {placement: host}

steps:
  - for: phase
    count: 2
    do:
      - let: {table: "phase == 0 ? early : late"}
      - for: u
        count: 4
        do:
          - copy: {from: table + u * unit, to: hot + u * unit, size: unit}
      - for: k
        count: 2 * passes
        do:
          - barrier
          - dispatch: fold
            cover: lanes
            bind: {0: "k % 2 == 0 ? index : hot", 1: sums}
      - if: phase == 0
        do:
          - dispatch: fold
            cover: lanes
            bind: {0: log, 1: sums}
