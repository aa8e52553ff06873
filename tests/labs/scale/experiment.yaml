# A lab with no host code.
format: 1
name: scale
title: Scaling a vector
week: 2
shaders:
  scale: {path: scale.comp, student: true}
  reference: {path: reference.comp, secret: true}
params:
  n: {type: int, default: 1000, min: 1, max: 1Mi, help: Elements}
  workgroup: {type: int, default: 64, choices: [64, 128], tunable: true, help: Invocations in a workgroup}
sweeps:
  quick: {n: [1, 1000]}
outputs:
  y: {type: u32}
plots:
  - {x: n, y: bandwidth}
plan:
  path: plan.yaml
  given:
    x: {type: u32, count: n, fill: random}
    y: {type: u32, count: n}
  reference: {shaders: {scale: reference}}
  bytes: 8 * n
grading:
  gpu: h100
  cases: {one: {n: 1}, ragged: {n: 100}}
  hidden: {unseen: {n: 4321}}
  rubric:
    - {name: Correct, points: 6, require: correct && clean, per_case: true}
    - name: Frugal
      points: 4
      cases: [ragged, unseen]
      require: global_bytes <= golden.global_bytes
      hint: Read each element once.
