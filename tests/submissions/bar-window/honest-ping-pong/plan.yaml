# The CPU fills one half of the window while the GPU drains the other.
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
      # This half was last used two pages ago.
      - wait: {drain: i - 2}
      - cpu_copy: {from: source + at, to: "i % 2 == 0 ? ping : pong", size: bytes}
      - submit: drain
        queue: transfer
        do:
          - copy: {from: "i % 2 == 0 ? ping : pong", to: target + at, size: bytes}
