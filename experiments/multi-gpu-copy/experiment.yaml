format: 1
name: multi-gpu-copy
title: Copying between GPUs, through the host and peer to peer
plugin: ../../plugins/multi-gpu-copy
devices: 2
params:
  method:
    type: choice
    default: pipelined
    choices: [staged, pipelined, shared, peer]
    help: Whole through the host; in chunks; in chunks through memory that both import; or directly
  direction: {type: choice, default: one-way, choices: [one-way, both], help: "One copy, or two opposite ones at once"}
  size: {type: size, default: 64MiB, min: 1, max: 4GiB, help: Bytes that each copy moves}
  chunk: {type: size, default: 4MiB, min: 4KiB, max: 1GiB, help: Bytes in each step of a pipeline}
constraints:
  - size <= 4096 * chunk
sweeps:
  quick: {method: [staged, pipelined, shared, peer], direction: [one-way, both], size: [100001, 8MiB], chunk: 1MiB}
  model: {method: [staged, pipelined, shared, peer], direction: [one-way, both], size: [2MiB, 16MiB], chunk: 512KiB}
  full: {method: [staged, pipelined, shared, peer], direction: [one-way, both], size: 64KiB..256MiB:x16}
outputs:
  forward: {type: u8}
  back: {type: u8}
# The cases grow with the square of the number of cards.
timing: {budget: 200ms}
plots:
  - {x: size, y: bandwidth, series: method}
