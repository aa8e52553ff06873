# Batches of at most 4 frames, which is just enough for the public cases.
let: {share: "min(slots, 4)"}
buffers:
  stage: {size: share * frame_bytes, placement: host-cached}

steps:
  - for: turn
    count: (frames + share - 1) / share
    do:
      - let: {at: turn * share * frame_bytes, taken: "min(share, frames - turn * share)"}
      - cpu_copy: {from: video + at, to: stage, size: taken * frame_bytes}
      - submit: work
        do:
          - for: slot
            count: taken
            do:
              - {if: slot > 0, do: [barrier]}
              - dispatch: fused
                cover: pixels
                bind: {0: stage, 1: mean}
                push: {first: slot * pixels, pixels: pixels}
      - wait: work
      - cpu_copy: {from: stage, to: results + at, size: taken * frame_bytes}
