# One submit with one dispatch handles a whole batch of frames.
let:
  batches: (frames + slots - 1) / slots
  batch_bytes: slots * frame_bytes

buffers:
  stage: {size: batch_bytes, placement: host-cached}

steps:
  - for: b
    count: batches
    do:
      - let: {held: "min(slots, frames - b * slots)"}
      - cpu_copy: {from: video + b * batch_bytes, to: stage, size: held * frame_bytes}
      - submit: batch
        do:
          - dispatch: fused
            cover: pixels
            bind: {0: stage, 1: mean}
            push: {frames: held, pixels: pixels}
      - wait: batch
      - cpu_copy: {from: stage, to: results + b * batch_bytes, size: held * frame_bytes}
