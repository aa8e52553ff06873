# Each batch is copied to VRAM, processed there and copied back, all in one submit.
buffers:
  stage: {size: slots * frame_bytes, placement: host-cached}
  vram: {size: slots * frame_bytes, placement: device}

steps:
  - for: batch
    count: (frames + slots - 1) / slots
    do:
      - let: {done: batch * slots, todo: "min(slots, frames - done)"}
      - for: s
        count: todo
        do:
          - cpu_copy: {from: video + (done + s) * frame_bytes, to: stage + s * frame_bytes, size: frame_bytes}
      - submit: work
        do:
          - copy: {from: stage, to: vram, size: todo * frame_bytes}
          - for: s
            count: todo
            do:
              - barrier
              - dispatch: fused
                groups: (pixels + 255) / 256
                bind: {0: vram, 1: mean}
                push: {first: s * pixels, pixels: pixels}
          - barrier
          - copy: {from: vram, to: stage, size: todo * frame_bytes}
      - wait: work
      - for: s
        count: todo
        do:
          - cpu_copy: {from: stage + s * frame_bytes, to: results + (done + s) * frame_bytes, size: frame_bytes}
