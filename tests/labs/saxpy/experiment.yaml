format: 1
name: saxpy
title: y = a * x + y, with a plug-in in C
plugin: saxpy.c
shaders:
  saxpy: {path: saxpy.comp, student: true}
params:
  n: {type: int, default: 1000, min: 1, max: 1Mi, help: Elements in each vector}
  a: {type: float, default: 2.5, help: The factor}
  workgroup: {type: int, default: 64, choices: [32, 64, 128], tunable: true, help: Invocations in a workgroup}
sweeps:
  quick: {n: [1, 1000]}
outputs:
  y: {type: f32, tolerance: {absolute: 1e-6, relative: 1e-6}}
