# yaml-language-server: $schema=../../docs/experiment.schema.json
format: 1
name: lds-tiling
title: Tiling a matrix product through LDS
week: 7
plugin: ../../plugins/lds-tiling
manual: ../../lab-manuals/07-lds-tiling.md
shaders:
  naive: {path: ../../shaders/lds-tiling/naive.comp}
  tiled: {path: ../../shaders/lds-tiling/tiled.comp, student: true}
  blocked: {path: ../../shaders/lds-tiling/blocked.comp, secret: true}
include: [../../shaders/include]
params:
  n: {type: int, default: 256, min: 1, max: 8192, help: Matrix edge}
  kernel: {type: choice, default: tiled, choices: [naive, tiled, blocked], help: Which shader runs}
  tile: {type: int, default: 16, choices: [8, 16, 32], tunable: true, help: Edge of a workgroup}
  block: {type: int, default: 4, choices: [4, 8], help: Edge of one invocation's share in the blocked kernel}
  depth: {type: int, default: 16, choices: [8, 16, 32], help: Columns of a in one of the blocked kernel's tiles}
  stages: {type: int, default: 2, choices: [1, 2], help: "Tiles of each matrix that the blocked kernel has in LDS"}
constraints:
  - kernel != 'blocked' || 8 * tile * block * depth * stages <= 32KiB
sweeps:
  quick: {n: [64, 67, 128], kernel: [naive, tiled, blocked]}
  # The smallest size at which the blocked kernel has a workgroup for each unit of an MI50.
  model: {n: 512, kernel: [naive, tiled, blocked]}
  full:
    - {n: [512, 1000, 1024, 2048, 4096], kernel: [naive, tiled, blocked]}
    - {n: [2048, 4096], kernel: blocked, block: 8}
  # The search for the blocked kernel's best shape. On a GPU, add --set n=4096.
  shapes: {kernel: blocked, tile: [8, 16], block: [4, 8], depth: [8, 16, 32], stages: [1, 2]}
outputs:
  # The absolute part covers the rounding of 8,192 float additions whose sum ends near zero.
  c: {type: f32, tolerance: {absolute: 1e-3, relative: 1e-4}}
timing: {timeout: 10min}
columns: [time, gflops, registers]
plots:
  - {x: n, y: gflops, series: kernel, title: What reuse gains, x_label: matrix edge}
  - {x: depth, y: gflops, series: block, title: The search for the best shape}
grading:
  gpu: mi50
  cases: {tiny: {n: 1}, ragged: {n: 35}, square: {n: 64}}
  hidden: {uneven: {n: 49}, larger: {n: 96}}
  rubric:
    - name: Correct
      points: 30
      require: correct
      per_case: true
      hint: The last tile of a row can reach past the matrix. What should it hold there?
    - name: Free of hazards
      points: 20
      require: correct && clean
      hint: A tile must be whole before it is read, and read before it is replaced.
    - name: Reuses each tile
      points: 40
      cases: [square, larger]
      require: >-
        global_bytes <= 1.1 * golden.global_bytes && instructions <= 2 * golden.instructions
        && subgroup_operations <= 0
      partial:
        - points: 20
          require: global_bytes <= 2.2 * golden.global_bytes && instructions <= 3 * golden.instructions
      hint: Each workgroup should read a tile from memory into LDS once. Tiles of 8 load twice what tiles of 16 do.
    - name: Suits the banks and sectors
      points: 10
      cases: [square, larger]
      require: >-
        shared_bank_conflicts <= 0.15 * golden.shared_load_requests
        && global_load_sectors <= 2.2 * golden.global_load_sectors
        && global_bytes <= 2.2 * golden.global_bytes
        && instructions <= 3 * golden.instructions
      hint: >-
        Let x, which changes fastest within a wave, run along the rows of the matrices and of the tiles.
        A row of a tile should fill a sector of 64 bytes.
