# Chunks go through a ring of four shared slots, so that downloads run ahead of uploads.
let:
  chunks: (size + chunk - 1) / chunk

buffers:
  ring: {size: 4 * chunk, shared: true}

steps:
  - for: i
    count: chunks
    do:
      - let: {at: i * chunk, bytes: "min(chunk, size - at)", slot: ring + (i % 4) * chunk}
      - submit: down
        device: 0
        queue: transfer
        after: {up: i - 4}
        do:
          - copy: {from: source + at, to: slot, size: bytes}
      - submit: up
        device: 1
        queue: transfer
        after: down
        do:
          - copy: {from: slot, to: target + at, size: bytes}
