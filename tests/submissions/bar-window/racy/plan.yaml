# Waits for a copy that is one too old.
let: {page: window / 2}
buffers:
  ring: {size: window, placement: bar}
steps:
  - for: i
    count: (size + page - 1) / page
    do:
      - let: {at: i * page, bytes: "min(page, size - at)", slot: ring + i % 2 * page}
      - wait: {move: i - 3}
      - cpu_copy: {from: source + at, to: slot, size: bytes}
      - {submit: move, queue: transfer, do: [copy: {from: slot, to: target + at, size: bytes}]}
