format: 1
name: lds-tiling
title: Tiling a matrix product through LDS
plugin: ../../plugins/lds-tiling
shaders:
  naive: {path: ../../shaders/lds-tiling/naive.comp}
  tiled: {path: ../../shaders/lds-tiling/tiled.comp, student: true}
  blocked: {path: ../../shaders/lds-tiling/blocked.comp}
include: [../../shaders/include]
params:
  n: {type: int, default: 256, min: 1, max: 8192, help: Matrix edge}
  kernel: {type: choice, default: tiled, choices: [naive, tiled, blocked], help: Which shader runs}
  tile: {type: int, default: 16, choices: [8, 16, 32], tunable: true, help: Edge of a workgroup}
  block: {type: int, default: 4, choices: [2, 4, 8], help: Edge of one invocation's share in the blocked kernel}
sweeps:
  quick: {n: [64, 67, 128], kernel: [naive, tiled, blocked]}
  # The smallest size at which the blocked kernel has a workgroup for each unit of an MI50.
  model: {n: 512, kernel: [naive, tiled, blocked]}
  full: {n: [512, 1000, 1024, 2048, 4096], kernel: [naive, tiled, blocked]}
outputs:
  # The absolute part covers the rounding of 8,192 float additions whose sum ends near zero.
  c: {type: f32, tolerance: {absolute: 1e-3, relative: 1e-4}}
timing: {timeout: 10min}
columns: [time, gflops, registers]
plots:
  - {x: n, y: gflops, series: kernel}
