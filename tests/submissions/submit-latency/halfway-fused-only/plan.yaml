# Uses the fused kernel, but still submits and waits once for each frame.
buffers:
  stage: {size: frame_bytes, placement: host-cached}

steps:
  - for: frame
    count: frames
    do:
      - cpu_copy: {from: video + frame * frame_bytes, to: stage, size: frame_bytes}
      - submit: work
        do:
          - {dispatch: fused, cover: pixels, bind: {0: stage, 1: mean}, push: {first: 0, pixels: pixels}}
      - wait: work
      - cpu_copy: {from: stage, to: results + frame * frame_bytes, size: frame_bytes}
