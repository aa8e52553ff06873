# Uploads source to target one window at a time, with the CPU and the GPU taking turns.
let:
  pages: (size + window - 1) / window

buffers:
  bounce:
    size: window
    placement: bar

steps:
  - for: page
    count: pages
    do:
      - let: {offset: page * window}
      - let: {length: "min(window, size - offset)"}
      - cpu_copy: {from: source + offset, to: bounce, size: length}
      - submit: upload
        queue: transfer
        do:
          - copy: {from: bounce, to: target + offset, size: length}
      - wait: upload
