# Two chunks overlap with each other, but the host waits for both before the next pair.
let:
  chunks: (size + chunk - 1) / chunk

buffers:
  slot: {size: 2 * chunk, shared: true}

steps:
  - for: i
    count: chunks
    do:
      - let: {at: i * chunk, bytes: "min(chunk, size - at)", offset: (i % 2) * chunk}
      - submit: down
        device: 0
        queue: transfer
        do:
          - copy: {from: source + at, to: slot + offset, size: bytes}
      - wait: down
      - submit: up
        device: 1
        queue: transfer
        do:
          - copy: {from: slot + offset, to: target + at, size: bytes}
      - if: i % 2 == 1
        do:
          - wait: {up: i - 1}
          - wait: up
