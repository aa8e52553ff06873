# Upload `size` bytes from `source`, which only the CPU reaches, to `target`, which only the GPU reaches.
# Between them you have `window` bytes of `bar` memory, and nothing else.

# BEGIN SOLUTION
let:
  page: window / 2
  pages: (size + page - 1) / page

buffers:
  # The CPU fills one half while the GPU empties the other.
  halves: {size: window, placement: bar}

steps:
  - for: i
    count: pages
    do:
      - let: {at: i * page, bytes: "min(page, size - at)", half: halves + i % 2 * page}
      - wait: {empty: i - 2}  # this half's last page has left it; page i - 1 may still be on its way
      - cpu_copy: {from: source + at, to: half, size: bytes}
      # A submit sees all that the CPU wrote before it, so it needs no `after`.
      - submit: empty
        queue: transfer
        do:
          - copy: {from: half, to: target + at, size: bytes}
# STARTER
# buffers:
#   stage: {size: window, placement: bar}
#
# # TODO: the GPU idles while the CPU writes, and the CPU idles while the GPU copies.
# steps:
#   - for: i
#     count: (size + window - 1) / window
#     do:
#       - let: {at: i * window, bytes: "min(window, size - at)"}
#       - cpu_copy: {from: source + at, to: stage, size: bytes}
#       - submit: drain
#         queue: transfer
#         do:
#           - copy: {from: stage, to: target + at, size: bytes}
#       - wait: drain
# END SOLUTION
