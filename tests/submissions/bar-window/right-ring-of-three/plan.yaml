# A ring of three slots.
let: {page: window / 3}
buffers:
  ring: {size: window, placement: bar}
steps:
  - for: i
    count: (size + page - 1) / page
    do:
      - let: {at: i * page, bytes: "min(page, size - at)", slot: ring + i % 3 * page}
      - wait: {move: i - 3}
      - cpu_copy: {from: source + at, to: slot, size: bytes}
      - {submit: move, queue: transfer, do: [copy: {from: slot, to: target + at, size: bytes}]}
