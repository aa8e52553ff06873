# Whole pages go through a ring of four slots, and a last step sends what is left.
let:
  page: window / 4
  pages: size / page
  rest: size % page

buffers:
  ring:
    size: window
    placement: bar

steps:
  - for: p
    count: pages
    do:
      - let:
          offset: (p % 4) * page
      - if: p >= 4
        do:
          - wait: {dma: p - 4}
      - cpu_copy: {from: source + p * page, to: ring + offset, size: page}
      - submit: dma
        queue: transfer
        do:
          - copy: {from: ring + offset, to: target + p * page, size: page}
  - if: rest > 0
    do:
      - let:
          offset: (pages % 4) * page
      - wait: {dma: pages - 4}
      - cpu_copy: {from: source + pages * page, to: ring + offset, size: rest}
      - submit: tail
        queue: transfer
        do:
          - copy: {from: ring + offset, to: target + pages * page, size: rest}
