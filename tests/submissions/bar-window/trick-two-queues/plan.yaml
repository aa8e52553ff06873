# The CPU and the GPU still take turns, but two queues share each copy.
buffers:
  stage: {size: window, placement: bar}
steps:
  - for: i
    count: (size + window - 1) / window
    do:
      - let: {at: i * window, bytes: "min(window, size - at)", low: (bytes + 1) / 2}
      - cpu_copy: {from: source + at, to: stage, size: bytes}
      - {submit: first, queue: transfer, do: [copy: {from: stage, to: target + at, size: low}]}
      - if: bytes > low
        do:
          - {submit: second, do: [copy: {from: stage + low, to: target + at + low, size: bytes - low}]}
      - wait: [first, second]
