format: 1
name: gtt-spill
title: Bandwidth as a working set spills from VRAM to GTT
plugin: ../../plugins/gtt-spill
shaders:
  stream: {path: ../../shaders/gtt-spill/stream.comp}
params:
  mode:
    type: choice
    default: share
    choices: [share, oversubscribe]
    help: Place a chosen share in host memory, or really overfill VRAM
  size: {type: size, default: 32MiB, min: 128KiB, max: 256GiB, multiple_of: 128KiB, help: "The working set, in share mode"}
  spill: {type: float, default: 0, min: 0, max: 100, help: "Percent of it in host memory, in share mode"}
  excess: {type: float, default: 10, min: 1, max: 50, help: "Percent by which VRAM is overfilled, in oversubscribe mode"}
sweeps:
  quick:
    - {spill: 0..100:25}
    # More than one binding of 128 MiB can hold.
    - {size: 160MiB, spill: 10}
  model: {size: 32MiB, spill: [0, 1, 2, 5, 10, 25, 50, 100]}
  # Far larger than any cache, and small enough for a card with 2 GiB.
  full: {size: 1GiB, spill: [0, 1, 2, 5, 10, 25, 50, 75, 100]}
  # Never a default: it can make a desktop stutter.
  oversubscribe: {mode: oversubscribe, excess: [5, 10, 25]}
outputs:
  sums: {type: u32}
timing: {timeout: 10min}
columns: [time, bandwidth, device_bytes, host_bytes, evicted_bytes]
plots:
  - {x: spill, y: bandwidth, series: size}
