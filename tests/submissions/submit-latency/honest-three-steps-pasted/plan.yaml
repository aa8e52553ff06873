buffers:
  stage: {size: slots * frame_bytes, placement: host-cached}
steps:
  - for: b
    count: (frames + slots - 1) / slots
    do:
      - let: {k: "min(slots, frames - b * slots)", at: b * slots * frame_bytes}
      - cpu_copy: {from: video + at, to: stage, size: k * frame_bytes}
      - submit: work
        do:
          - for: j
            count: k
            do:
              - {dispatch: fused, cover: pixels, bind: {0: stage, 1: mean}, push: {first: j * pixels, pixels: pixels}}
              - barrier
      - wait: work
      - cpu_copy: {from: stage, to: results + at, size: k * frame_bytes}
