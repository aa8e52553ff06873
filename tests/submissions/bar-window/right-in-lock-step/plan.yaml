# Two buffers and the compute queue: start a copy, fill the other buffer, and only then wait.
let: {half: window / 2}
buffers:
  ping: {size: half, placement: bar}
  pong: {size: half, placement: bar}
steps:
  - cpu_copy: {from: source, to: ping, size: "min(half, size)"}
  - for: i
    count: (size + half - 1) / half
    do:
      - let: {at: i * half, next: at + half}
      - submit: move
        do:
          - copy: {from: "i % 2 == 0 ? ping : pong", to: target + at, size: "min(half, size - at)"}
      - if: next < size
        do:
          - cpu_copy: {from: source + next, to: "i % 2 == 0 ? pong : ping", size: "min(half, size - next)"}
      - wait: move
