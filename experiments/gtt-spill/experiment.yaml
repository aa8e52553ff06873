# yaml-language-server: $schema=../../docs/experiment.schema.json
format: 1
name: gtt-spill
title: Bandwidth as a working set spills from VRAM to GTT
week: 12
plugin: ../../plugins/gtt-spill
manual: ../../lab-manuals/12-gtt-spill.md
shaders:
  stream: {path: ../../shaders/gtt-spill/stream.comp}
  fold: {path: ../../shaders/gtt-spill/fold.comp}
params:
  mode:
    type: choice
    default: share
    choices: [share, oversubscribe, plan]
    help: Place a chosen share in host memory; really overfill VRAM; or run the task's plan
  size: {type: size, default: 32MiB, min: 128KiB, max: 256GiB, multiple_of: 128KiB, help: "The working set, in share and plan mode"}
  spill: {type: float, default: 0, min: 0, max: 100, help: "Percent of it in host memory, in share mode"}
  excess: {type: float, default: 10, min: 1, max: 50, help: "Percent by which VRAM is overfilled, in oversubscribe mode"}
  passes: {type: int, default: 6, min: 1, max: 64, help: "Over each hot table, in plan mode"}
sweeps:
  quick:
    - {spill: 0..100:25}
    # More than one binding of 128 MiB can hold.
    - {size: 160MiB, spill: 10}
    - {mode: plan, size: 1MiB}
  model: {size: 32MiB, spill: [0, 1, 2, 5, 10, 25, 50, 100]}
  full: {size: {from: 1GiB, touches: size, binding: 32MiB}, spill: [0, 1, 2, 5, 10, 25, 50, 75, 100]}
  # Never a default: it can make a desktop stutter.
  oversubscribe: {mode: oversubscribe, excess: [5, 10, 25]}
outputs:
  sums: {type: u32}
timing: {timeout: 10min}
columns: [time, bandwidth, device_bytes, host_bytes, evicted_bytes]
plots:
  - {x: spill, y: bandwidth, series: size, title: The GTT cliff, x_label: share in host memory (%)}
plan:
  path: plan.yaml
  student: true
  when: mode == 'plan'
  let: {unit: size / 16, lanes: unit / 64}
  given:
    index: {type: u32, count: 2 * unit / 4, fill: random}
    early: {type: u32, count: 4 * unit / 4, fill: random}
    late: {type: u32, count: 4 * unit / 4, fill: random}
    log: {type: u32, count: 6 * unit / 4, fill: random}
    sums: {type: u32, count: lanes, fill: iota}
  reference: {plan: reference.yaml}
  limits: {vram: 6 * unit + 4 * lanes, host: 8 * unit}
  bytes: (12 * passes + 6) * unit
grading:
  gpu: mi50
  cases:
    once: {mode: plan, size: 128KiB, passes: 1}
    usual: {mode: plan, size: 256KiB, passes: 6}
  hidden:
    hotter: {mode: plan, size: 384KiB, passes: 9}
  credit: {wrong: 0.5, hazard: 0.5}
  rubric:
    - name: Uses VRAM
      points: 20
      cases: [usual, hotter]
      attempt: link_bytes <= 0.9 * global_bytes
      unless_correct: global_load_bytes >= 0.8 * golden.global_load_bytes
      hint: Which tables are read again and again?
    - name: Correct
      points: 10
      require: correct
      per_case: true
      hint: Every pass counts, and so does their order.
    - name: Ordered
      points: 10
      require: clean
      hints:
        - {finding: missing-barrier, text: "Commands overlap unless a barrier lies between them or, across queues, a wait."}
    - name: Keeps hot data in VRAM
      points: 60
      cases: [usual, hotter]
      ramp:
        - count: link_bytes
          target: 1.1 * golden.link_bytes
          floor: 1.1 * golden.link_bytes + (passes - 2) * size / 2
          hint: >-
            The two large hot tables do not fit together, but they are never hot together either.
            Every pass also reads and writes `sums`.
        - {count: instructions, target: 1.5 * golden.instructions, floor: 3 * golden.instructions}
