# The chunk count rounds down, so a last partial chunk is lost.
let:
  chunks: size / chunk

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
