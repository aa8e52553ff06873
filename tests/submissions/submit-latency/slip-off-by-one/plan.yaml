# Each submit takes up to `slots` frames, with one fused dispatch and one barrier a frame.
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
              - barrier
      - wait: work
      - cpu_copy: {from: stage, to: results + start * frame_bytes, size: here * frame_bytes}
