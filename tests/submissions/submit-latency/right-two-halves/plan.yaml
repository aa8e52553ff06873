# The CPU empties and refills one half of the stage while the GPU works on the other.
let:
  halves: min(slots, 2)
  share: slots / halves
  turns: (frames + share - 1) / share
buffers:
  stage: {size: halves * share * frame_bytes, placement: host}
steps:
  - for: turn
    count: turns + halves
    do:
      - let: {base: turn % halves * share, old: (turn - halves) * share, new: turn * share}
      - if: old >= 0
        do:
          - wait: {work: turn - halves}
          - cpu_copy:
              from: stage + base * frame_bytes
              to: results + old * frame_bytes
              size: min(share, frames - old) * frame_bytes
      - if: new < frames
        do:
          - let: {taken: "min(share, frames - new)"}
          - cpu_copy: {from: video + new * frame_bytes, to: stage + base * frame_bytes, size: taken * frame_bytes}
          - submit: work
            do:
              - for: i
                count: taken
                do:
                  - barrier
                  - dispatch: fused
                    cover: pixels
                    bind: {0: stage, 1: mean}
                    push: {first: (base + i) * pixels, pixels: pixels}
