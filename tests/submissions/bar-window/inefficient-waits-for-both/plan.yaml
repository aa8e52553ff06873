# Two halves, but the CPU waits until both are empty before it refills the first.
let: {page: window / 2}
buffers:
  ring: {size: window, placement: bar}
steps:
  - for: i
    count: (size + page - 1) / page
    do:
      - let: {at: i * page, bytes: "min(page, size - at)", slot: ring + i % 2 * page}
      - {if: i % 2 == 0, do: [wait: move]}
      - cpu_copy: {from: source + at, to: slot, size: bytes}
      - {submit: move, queue: transfer, do: [copy: {from: slot, to: target + at, size: bytes}]}
