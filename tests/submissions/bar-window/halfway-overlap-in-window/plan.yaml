# The two halves of a window overlap, but the CPU still waits for everything before the next window.
let: {half: window / 2}

buffers:
  stage: {size: window, placement: bar}

steps:
  - for: i
    count: (size + half - 1) / half
    do:
      - let: {at: i * half, bytes: "min(half, size - at)", offset: (i % 2) * half}
      - cpu_copy: {from: source + at, to: stage + offset, size: bytes}
      - submit: drain
        queue: transfer
        do:
          - copy: {from: stage + offset, to: target + at, size: bytes}
      - if: i % 2 == 1
        do:
          - wait: {drain: i - 1}
          - wait: drain
