# One dispatch for a whole batch, on a copy of the stage in VRAM.
buffers:
  stage: {size: slots * frame_bytes, placement: host-cached}
  near: {size: slots * frame_bytes}
steps:
  - for: turn
    count: (frames + slots - 1) / slots
    do:
      - let: {at: turn * slots * frame_bytes, taken: "min(slots, frames - turn * slots)", bytes: taken * frame_bytes}
      - cpu_copy: {from: video + at, to: stage, size: bytes}
      - submit: work
        do:
          - copy: {from: stage, to: near, size: bytes}
          - barrier
          - {dispatch: fused, cover: pixels, bind: {0: near, 1: mean}, push: {frames: taken, pixels: pixels}}
          - barrier
          - copy: {from: near, to: stage, size: bytes}
      - wait: work
      - cpu_copy: {from: stage, to: results + at, size: bytes}
