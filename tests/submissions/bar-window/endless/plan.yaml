# A loop that never gets to its end.
buffers:
  stage: {size: window, placement: bar}
steps:
  - {for: i, count: 2^60, do: [cpu_copy: {from: source, to: stage, size: 1}]}
