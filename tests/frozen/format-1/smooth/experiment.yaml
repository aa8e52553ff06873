format: 1
name: smooth
title: Smoothing a signal
manual: manual.md
params:
  n: {type: int, default: 64Ki, min: 1, max: 8Mi, help: Samples in the signal}
sweeps:
  quick: {n: [1, 1000, 64Ki]}  # the default without a discrete GPU
  full: {n: 4Ki..4Mi:x4}
outputs:
  y: {type: f32, tolerance: {absolute: 1e-6, relative: 1e-6}}
plots:
  - {x: n, y: bandwidth}
shaders:
  smooth: {path: smooth.comp, student: true}
plugin: lab.c
grading:
  gpu: mi50
  cases: {tiny: {n: 1}, ragged: {n: 1000}}
  hidden: {longer: {n: 2345}}
  rubric:
    - {name: Correct, points: 40, require: correct, per_case: true, hint: Each end stands in for its missing neighbour.}
    - {name: Free of hazards, points: 20, require: correct && clean}
    - name: Reads no more than it must
      points: 40
      cases: [ragged, longer]
      require: global_bytes <= 1.1 * golden.global_bytes && instructions <= 2 * golden.instructions
      hint: A result depends on three samples.
