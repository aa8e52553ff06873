# The CPU waits for the copy three pages back, though there are only two slots.
let:
  half: window / 2

buffers:
  ping: {size: half, placement: bar}
  pong: {size: half, placement: bar}

steps:
  - for: i
    count: (size + half - 1) / half
    do:
      - let: {at: i * half, bytes: "min(half, size - at)"}
      - wait: {drain: i - 3}
      - cpu_copy: {from: source + at, to: "i % 2 == 0 ? ping : pong", size: bytes}
      - submit: drain
        queue: transfer
        do:
          - copy: {from: "i % 2 == 0 ? ping : pong", to: target + at, size: bytes}
