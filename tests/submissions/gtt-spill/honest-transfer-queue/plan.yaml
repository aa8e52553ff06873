# The transfer queue loads early and then late into VRAM, the second while the log is folded.
buffers:
  index: {placement: device}
  sums: {placement: device}
  resident: {size: 4 * unit, placement: device}
  early: {placement: host}
  late: {placement: host}
  log: {placement: host}

steps:
  - submit: load_early
    queue: transfer
    do:
      - copy: {from: early, to: resident, size: 4 * unit}
  - submit: first_half
    after: load_early
    do:
      - for: pass
        count: passes
        do:
          - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
          - barrier
          - {dispatch: fold, cover: lanes, bind: {0: resident, 1: sums}}
          - barrier
  - submit: load_late
    queue: transfer
    after: first_half
    do:
      - copy: {from: late, to: resident, size: 4 * unit}
  - submit: middle
    after: first_half
    do:
      - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
  - submit: second_half
    after: [middle, load_late]
    do:
      - for: pass
        count: passes
        do:
          - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
          - barrier
          - {dispatch: fold, cover: lanes, bind: {0: resident, 1: sums}}
          - barrier
