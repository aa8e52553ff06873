format: 1
name: relay
title: Counting through two queues, with the services that the shipped labs do not use
plugin: .
shaders:
  count: {path: count.comp}
params:
  ending: {type: choice, default: pass, choices: [pass, skip, feature, wave], help: How the case ends}
  twice: {type: bool, default: true, help: Count in steps of two}
sweeps:
  quick: {ending: [pass, skip, feature, wave]}
outputs:
  counts: {type: u32}
