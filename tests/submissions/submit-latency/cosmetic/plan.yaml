# Takes each frame through decode, denoise and tone, with a submit and a wait for each.
buffers:
  scratch:
    size: frame_bytes
    placement: host-cached

steps:
  - for: f
    count: frames
    do:
      - let: {offset: f * frame_bytes}
      - cpu_copy: {from: video + offset, to: scratch, size: frame_bytes}
      - submit: decoding
        do:
          - {dispatch: decode, cover: pixels, bind: {0: scratch}, push: {first: 0, pixels: pixels}}
      - wait: decoding
      - submit: denoising
        do:
          - {dispatch: denoise, cover: pixels, bind: {0: scratch, 1: mean}, push: {first: 0, pixels: pixels}}
      - wait: denoising
      - submit: toning
        do:
          - {dispatch: tone, cover: pixels, bind: {0: scratch}, push: {first: 0, pixels: pixels}}
      - wait: toning
      - cpu_copy: {from: scratch, to: results + offset, size: frame_bytes}
