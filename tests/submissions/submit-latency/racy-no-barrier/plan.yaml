# Nothing orders the frames of a batch, though each reads the mean of the last.
buffers:
  stage: {size: slots * frame_bytes, placement: host-cached}

steps:
  - for: turn
    count: (frames + slots - 1) / slots
    do:
      - let: {at: turn * slots * frame_bytes, taken: "min(slots, frames - turn * slots)"}
      - cpu_copy: {from: video + at, to: stage, size: taken * frame_bytes}
      - submit: work
        do:
          - for: slot
            count: taken
            do:
              - dispatch: fused
                cover: pixels
                bind: {0: stage, 1: mean}
                push: {first: slot * pixels, pixels: pixels}
      - wait: work
      - cpu_copy: {from: stage, to: results + at, size: taken * frame_bytes}
