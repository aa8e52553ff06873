# The CPU refills the high half without waiting for its last copy.
buffers:
  stage: {size: window, placement: bar}

steps:
  - let: {half: window / 2}
  - for: turn
    count: (size + window - 1) / window
    do:
      - let: {lo: turn * window, hi: lo + half}
      - wait: low
      - cpu_copy: {from: source + lo, to: stage, size: "min(half, size - lo)"}
      - submit: low
        do:
          - copy: {from: stage, to: target + lo, size: "min(half, size - lo)"}
      - if: hi < size
        do:
          - cpu_copy: {from: source + hi, to: stage + half, size: "min(half, size - hi)"}
          - submit: high
            do:
              - copy: {from: stage + half, to: target + hi, size: "min(half, size - hi)"}
