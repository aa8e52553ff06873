# Two slots, but a download waits for the upload just before it, so nothing overlaps.
let:
  chunks: (size + chunk - 1) / chunk
buffers:
  slots: {size: 2 * chunk, shared: true}
steps:
  - for: i
    count: chunks
    do:
      - let: {at: i * chunk, bytes: "min(chunk, size - at)", slot: slots + i % 2 * chunk}
      - submit: down
        device: 0
        queue: transfer
        after: {up: i - 1}
        do:
          - copy: {from: source + at, to: slot, size: bytes}
      - submit: up
        device: 1
        queue: transfer
        after: down
        do:
          - copy: {from: slot, to: target + at, size: bytes}
