# Takes `frames` frames from `video`, through decode, denoise and tone, to the same places in `results`.
# A frame has `pixels` words, which are `frame_bytes` bytes. Only the CPU reaches `video` and `results`.
# The plan's own buffers have room for `slots` frames in host memory.

# TODO: each frame costs three dispatches, three submits and three waits.
buffers:
  stage: {size: frame_bytes, placement: host-cached}

steps:
  - for: frame
    count: frames
    do:
      - cpu_copy: {from: video + frame * frame_bytes, to: stage, size: frame_bytes}
      - submit: work
        do:
          - {dispatch: decode, cover: pixels, bind: {0: stage}, push: {first: 0, pixels: pixels}}
      - wait: work
      - submit: work
        do:
          - {dispatch: denoise, cover: pixels, bind: {0: stage, 1: mean}, push: {first: 0, pixels: pixels}}
      - wait: work
      - submit: work
        do:
          - barrier
      - wait: work
      - cpu_copy: {from: stage, to: results + frame * frame_bytes, size: frame_bytes}
