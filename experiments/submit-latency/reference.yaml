# The expected outputs. A reference is not held to the lab's limits, so it works on the whole video in place.
steps:
  - copy: {from: video, to: results}
  - for: frame
    count: frames
    do:
      - let: {first: frame * pixels}
      - barrier
      - {dispatch: decode, cover: pixels, bind: {0: results}, push: {first: first, pixels: pixels}}
      - barrier
      - {dispatch: denoise, cover: pixels, bind: {0: results, 1: mean}, push: {first: first, pixels: pixels}}
      - barrier
      - {dispatch: tone, cover: pixels, bind: {0: results}, push: {first: first, pixels: pixels}}
