# Takes `frames` frames from `video`, through decode, denoise and tone, to the same places in `results`.
# A frame has `pixels` words, which are `frame_bytes` bytes. Only the CPU reaches `video` and `results`.
# The plan's own buffers have room for `slots` frames in host memory.

# BEGIN SOLUTION
buffers:
  stage: {size: slots * frame_bytes, placement: host-cached}

steps:
  - for: turn
    count: (frames + slots - 1) / slots
    do:
      # A batch is as much as the stage holds. The last may be short.
      - let: {at: turn * slots * frame_bytes, taken: "min(slots, frames - turn * slots)"}
      - cpu_copy: {from: video + at, to: stage, size: taken * frame_bytes}
      - submit: work
        do:
          - for: slot
            count: taken
            do:
              # A frame reads the mean that the one before it wrote. The GPU can see to that alone.
              - {if: slot > 0, do: [barrier]}
              - dispatch: fused
                cover: pixels
                bind: {0: stage, 1: mean}
                push: {first: slot * pixels, pixels: pixels}
      # The CPU is about to read the stage and fill it again, and no barrier holds the CPU back.
      - wait: work
      - cpu_copy: {from: stage, to: results + at, size: taken * frame_bytes}
# STARTER
# # TODO: each frame costs three dispatches, three submits and three waits.
# buffers:
#   stage: {size: frame_bytes, placement: host-cached}
#
# steps:
#   - for: frame
#     count: frames
#     do:
#       - cpu_copy: {from: video + frame * frame_bytes, to: stage, size: frame_bytes}
#       - submit: work
#         do:
#           - {dispatch: decode, cover: pixels, bind: {0: stage}, push: {first: 0, pixels: pixels}}
#       - wait: work
#       - submit: work
#         do:
#           - {dispatch: denoise, cover: pixels, bind: {0: stage, 1: mean}, push: {first: 0, pixels: pixels}}
#       - wait: work
#       - submit: work
#         do:
#           - {dispatch: tone, cover: pixels, bind: {0: stage}, push: {first: 0, pixels: pixels}}
#       - wait: work
#       - cpu_copy: {from: stage, to: results + frame * frame_bytes, size: frame_bytes}
# END SOLUTION
