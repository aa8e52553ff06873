# No barrier separates the frames of a batch, though they share the mean.
buffers:
  stage: {size: slots * frame_bytes, placement: host-cached}

steps:
  - for: batch
    count: (frames + slots - 1) / slots
    do:
      - let: {start: batch * slots, here: "min(slots, frames - start)"}
      - cpu_copy: {from: video + start * frame_bytes, to: stage, size: here * frame_bytes}
      - submit: work
        do:
          - for: slot
            count: here
            do:
              - {dispatch: fused, cover: pixels, bind: {0: stage, 1: mean}, push: {first: slot * pixels, pixels: pixels}}
      - wait: work
      - cpu_copy: {from: stage, to: results + start * frame_bytes, size: here * frame_bytes}
