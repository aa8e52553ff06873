# yaml-language-server: $schema=../../docs/experiment.schema.json
format: 1
name: lattice-boltzmann
title: A lattice Boltzmann flow
week: 15
plugin: ../../plugins/lattice-boltzmann
manual: ../../lab-manuals/15-lattice-boltzmann.md
shaders:
  split: {path: ../../shaders/lattice-boltzmann/split.comp}
  fused: {path: ../../shaders/lattice-boltzmann/fused.comp, secret: true}
  own: {path: ../../shaders/lattice-boltzmann/own.comp, student: true}
include: [../../shaders/lattice-boltzmann/include]
params:
  flow: {type: choice, default: vortex, choices: [vortex, plate, porous], help: What the fluid starts as}
  n: {type: int, default: 64, min: 1, max: 2048, help: Rows of the grid; it has twice as many columns}
  steps: {type: int, default: 8, min: 1, max: 2000, help: Steps in time}
  period: {type: int, default: 32, choices: [32, 64], help: Cells after which the vortices repeat}
  kernel: {type: choice, default: own, choices: [split, fused, own], help: Which shader runs}
constraints:
  - flow != 'vortex' || n % period == 0
  # The vortices lose from 3% to 86% of their speed, so neither their start nor rest passes for their end.
  - flow != 'vortex' || (8192 * steps >= period * period * period && 4 * steps <= period * period)
  - flow == 'vortex' || period == 32
sweeps:
  quick:
    - {n: 32, steps: 4, kernel: [split, fused, own]}
    - {flow: porous, n: 11, steps: 3, kernel: [split, fused, own]}
    - {flow: plate, n: 24, steps: 20}
  model:
    - {n: 32..256:x2, steps: 4, kernel: [split, fused, own]}
    - {flow: plate, n: 40, steps: 400}
  full:
    - {n: 64..1024:x2, steps: 40, kernel: [split, fused, own]}
    - n: {from: 2048, touches: 144 * n * n, memory: 232 * n * n, binding: 84 * n * n}
      steps: 40
      kernel: [split, fused, own]
    - {flow: plate, n: 80, steps: 1200}
shapes: {start_density: [n, 2 * n], start_velocity: [n, 4 * n], solid: [n, 2 * n]}
outputs:
  density: {type: f32, tolerance: {absolute: 1e-4}}
  velocity: {type: f32, tolerance: {absolute: 5e-5}}
  # The velocity again, against the exact vortex. This covers the method's own error.
  analytic: {type: f32, tolerance: {absolute: 4e-4}}
timing: {timeout: 10min}
columns: [time, mlups, bandwidth, error]
plots:
  - {x: n, y: mlups, series: kernel, title: What fusion and layout gain, x_label: rows, y_label: million updates/s}
grading:
  gpu: mi50
  cases:
    tiny: {flow: porous, n: 1, steps: 1, kernel: own}
    ragged: {flow: porous, n: 19, steps: 4, kernel: own}
    vortex: {flow: vortex, n: 32, steps: 8, kernel: own}
    porous: {flow: porous, n: 24, steps: 9, kernel: own}
  hidden:
    uneven: {flow: porous, n: 37, steps: 5, kernel: own}
    larger: {flow: porous, n: 56, steps: 10, kernel: own}
  credit: {wrong: 0.5, hazard: 0.5}
  rubric:
    - name: Fuses or coalesces
      points: 20
      cases: [vortex, porous, larger]
      attempt: global_bytes <= 1.7 * golden.global_bytes || global_load_sectors <= 6.5 * golden.global_load_sectors
      unless_correct: flops >= 0.5 * golden.flops
      hint: Collide and stream in one go, so that a population is loaded once and stored once.
    - name: Correct
      points: 10
      require: correct
      per_case: true
      hints:
        - {right_in: [vortex], wrong_in: [porous], text: An obstacle sends a population back.}
        - {right_in: [vortex, porous], text: "The lattice can have any size, and its edges wrap."}
        - {wrong_in: [vortex], when: flops >= 0.5 * golden.flops, text: "All three passes must agree on the layout, and the edges wrap."}
    - name: Free of hazards
      points: 10
      require: clean
      hints:
        - {finding: race, text: Each word of the target needs exactly one writer.}
    - name: Moves each population once
      points: 30
      cases: [vortex, porous, larger]
      ramp:
        - count: global_bytes
          target: 1.15 * golden.global_bytes
          floor: 1.9 * golden.global_bytes
          hint: >-
            A step needs nine loads and nine stores of populations. What else does yours read, and does that
            change from step to step?
        - &few-instructions {count: instructions, target: 2 * golden.instructions, floor: 4 * golden.instructions}
        - &few-turns {count: loop_steps, target: 200, floor: 600}
    - name: Fills its sectors
      points: 30
      cases: [vortex, porous, larger]
      require: global_bytes <= global_load_bytes + global_store_bytes
      hint: Use plain loads and stores, with no atomics or uniform buffers.
      ramp:
        - count: global_load_sectors + global_store_sectors
          target: 1.5 * (golden.global_load_sectors + golden.global_store_sectors)
          floor: 4.5 * (golden.global_load_sectors + golden.global_store_sectors)
          hint: >-
            Which addresses do the 64 lanes of a wave touch in one load? Both the layout and the workgroup's shape
            decide that.
        - *few-instructions
        - *few-turns
