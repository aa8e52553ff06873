let: {page: window / 2}
buffers:
  ping: {size: page, placement: bar}
  pong: {size: page, placement: bar}
steps:
  - for: i
    count: (size + page - 1) / page
    do:
      - let: {at: i * page, bytes: "min(page, size - at)", buf: "i % 2 == 0 ? ping : pong"}
      - cpu_copy: {from: source + at, to: buf, size: bytes}
      - submit: drain
        queue: transfer
        do:
          - copy: {from: buf, to: target + at, size: bytes}
