# Copy `size` bytes from `source` on device 0 to `target` on device 1, through at most 4 * chunk
# bytes of host memory.

let:
  chunks: (size + chunk - 1) / chunk

# BEGIN SOLUTION
buffers:
  # One is filled while the other is emptied.
  slots: {size: 2 * chunk, shared: true}

steps:
  - for: i
    count: chunks
    do:
      - let: {at: i * chunk, bytes: "min(chunk, size - at)", slot: slots + i % 2 * chunk}
      - submit: down
        device: 0
        queue: transfer
        after: {up: i - 2}  # the slot's last chunk has left it
        do:
          - copy: {from: source + at, to: slot, size: bytes}
      - submit: up
        device: 1
        queue: transfer
        after: down  # this chunk has arrived
        do:
          - copy: {from: slot, to: target + at, size: bytes}
# STARTER
# buffers:
#   slot: {size: chunk, shared: true}
#
# # TODO: each link idles while the other works.
# steps:
#   - for: i
#     count: chunks
#     do:
#       - let: {at: i * chunk, bytes: "min(chunk, size - at)"}
#       - submit: down
#         device: 0
#         queue: transfer
#         do:
#           - copy: {from: source + at, to: slot, size: bytes}
#       - wait: down
#       - submit: up
#         device: 1
#         queue: transfer
#         do:
#           - copy: {from: slot, to: target + at, size: bytes}
#       - wait: up
# END SOLUTION
