# yaml-language-server: $schema=../../../docs/experiment.schema.json
format: 1
name: prefix-sum
title: A prefix sum over several workgroups
manual: manual.md
params:
  n: {type: int, default: 32Ki, min: 1, max: 32Ki, help: Elements to sum}
sweeps: {quick: {n: [1, 1000, 32Ki]}, full: {n: 256..32Ki:x2}}
outputs: {y: {type: u32}}
plots: [{x: n, y: bandwidth}]
shaders:
  scan: {path: scan.comp, student: true}
  add: {path: add.comp}
  serial: {path: serial.comp}
plan:
  let: {tiles: (n + 255) / 256}
  given: {x: {type: u32, count: n, fill: random}, y: {type: u32, count: n}}
  buffers: {totals: {size: 4 * tiles}, offsets: {size: 4 * tiles}, grand_total: {size: 4}}
  steps:
    - {dispatch: scan, groups: tiles, bind: {0: x, 1: y, 2: totals}, push: {n: n}}
    - barrier
    - {dispatch: scan, groups: 1, bind: {0: totals, 1: offsets, 2: grand_total}, push: {n: tiles}}
    - barrier
    - {dispatch: add, groups: tiles, bind: {0: offsets, 1: y}, push: {n: n}}
  reference: {steps: [{dispatch: serial, groups: 1, bind: {0: x, 1: y}, push: {n: n}}]}
  bytes: 8 * n
grading:
  gpu: mi50
  cases: {tiny: {n: 1}, ragged: {n: 1000}}
  hidden: {longer: {n: 2345}}
  rubric:
    - {name: Correct, points: 40, require: correct, per_case: true, hint: The last tile may be partly empty.}
    - {name: Free of hazards, points: 20, require: correct && clean, hint: Put a barrier between reads and writes.}
    - name: Scans in LDS, in logarithmic steps
      points: 40
      cases: [ragged, longer]
      require: global_bytes <= 1.1 * golden.global_bytes && instructions <= 2 * golden.instructions
      hint: Read each element once, then double the stride at each step.
