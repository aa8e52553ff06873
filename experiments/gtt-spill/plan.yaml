# Fold four tables into `sums`, in this order:
#   `passes` times: index, then early.   Once: log.   `passes` times: index, then late.
# In bytes, index has 2 units, early and late 4 each, and log 6. VRAM has room for 6 and the sums.

# BEGIN SOLUTION
buffers:
  # Hot throughout, so they live in VRAM.
  index: {placement: device}
  sums: {placement: device}
  # Each is hot for half of the time, and only one fits, so they take turns in the stage.
  early: {placement: host}
  late: {placement: host}
  stage: {size: 4 * unit, placement: device}
  # Read once: a copy would cross the link just as often.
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
          - barrier
      - if: half == 0
        do:
          - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
          - barrier
# STARTER
# # TODO: every pass reads across the host link.
# buffers:
#   index: {placement: host}
#   early: {placement: host}
#   late: {placement: host}
#   log: {placement: host}
#   sums: {placement: host}
#
# steps:
#   - for: pass
#     count: passes
#     do:
#       - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
#       - barrier
#       - {dispatch: fold, cover: lanes, bind: {0: early, 1: sums}}
#       - barrier
#   - {dispatch: fold, cover: lanes, bind: {0: log, 1: sums}}
#   - barrier
#   - for: pass
#     count: passes
#     do:
#       - {dispatch: fold, cover: lanes, bind: {0: index, 1: sums}}
#       - barrier
#       - {dispatch: fold, cover: lanes, bind: {0: late, 1: sums}}
#       - barrier
# END SOLUTION
