
let:
  chunks: (size + chunk - 1) / chunk
buffers:
  slots: {size: 4 * chunk, shared: true}
steps:
  - for: i
    count: chunks
    do:
      - let: {at: i * chunk, bytes: "min(chunk, size - at)", slot: slots + i % 4 * chunk}
      - wait: {up: i - 4}
      - submit: down
        device: 0
        queue: transfer
        do:
          - copy: {from: source + at, to: slot, size: bytes}
      - submit: up
        device: 1
        queue: transfer
        after: down
        do:
          - copy: {from: slot, to: target + at, size: bytes}
