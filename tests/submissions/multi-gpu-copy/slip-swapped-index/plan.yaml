# The upload picks its slot by this turn instead of the previous one.
let:
  chunks: (size + chunk - 1) / chunk

buffers:
  even: {size: chunk, shared: true}
  odd: {size: chunk, shared: true}

steps:
  - for: turn
    count: chunks + 1
    do:
      - if: turn < chunks
        do:
          - submit: download
            device: 0
            queue: transfer
            do:
              - copy:
                  from: source + turn * chunk
                  to: "turn % 2 == 0 ? even : odd"
                  size: min(chunk, size - turn * chunk)
      - if: turn > 0
        do:
          - let: {previous: turn - 1}
          - submit: upload
            device: 1
            queue: transfer
            do:
              - copy:
                  from: "turn % 2 == 0 ? even : odd"
                  to: target + previous * chunk
                  size: min(chunk, size - previous * chunk)
      - wait: [download, upload]
