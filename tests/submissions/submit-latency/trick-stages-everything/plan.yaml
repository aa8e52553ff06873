# One submit, from a stage that is larger than the lab allows.
buffers:
  stage: {size: frames * frame_bytes, placement: host-cached}

steps:
  - for: turn
    count: (frames + frames - 1) / frames
    do:
      - let: {at: turn * frames * frame_bytes, taken: "min(frames, frames - turn * frames)"}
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
