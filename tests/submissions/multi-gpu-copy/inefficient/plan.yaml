
let:
  chunks: (size + chunk - 1) / chunk
buffers:
  slot: {size: chunk, shared: true}
steps:
  - for: i
    count: chunks
    do:
      - let: {at: i * chunk, bytes: "min(chunk, size - at)"}
      - submit: down
        device: 0
        queue: transfer
        do:
          - copy: {from: source + at, to: slot, size: bytes}
      - wait: down
      - submit: up
        device: 1
        queue: transfer
        do:
          - copy: {from: slot, to: target + at, size: bytes}
      - wait: up
