# The last piece is not cut off at the end of the data.
let:
  piece: (chunk + 1) / 2
  depth: 3

buffers:
  pool: {size: depth * piece, shared: true}

steps:
  - for: k
    count: (size + piece - 1) / piece
    do:
      - let: {begin: k * piece, end: begin + piece, offset: k % depth * piece}
      - wait: {push: k - depth}
      - {submit: pull, device: 0, queue: transfer, do: [{copy: {from: source + begin, to: pool + offset, size: end - begin}}]}
      - wait: pull
      - {submit: push, device: 1, queue: transfer, do: [{copy: {from: pool + offset, to: target + begin, size: end - begin}}]}
