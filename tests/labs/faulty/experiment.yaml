format: 1
name: faulty
title: A lab whose second step goes wrong
plugin: faulty.c
shaders:
  count: {path: count.comp}
  overrun: {path: overrun.comp}
params:
  step: {type: int, default: 1, min: 1, max: 1000, help: Only step 2 has the fault}
  fault: {type: choice, default: none, choices: [none, segfault, hang, hoard, overrun], help: What goes wrong}
sweeps:
  quick: {step: [1, 2, 3]}
outputs:
  out: {type: u32}
