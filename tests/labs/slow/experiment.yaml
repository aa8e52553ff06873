format: 1
name: slow
title: One long dispatch in place, submitted in each way that a plug-in can
plugin: slow.c
shaders:
  spin: {path: spin.comp}
params:
  way:
    type: choice
    default: unmeasured
    choices: [unmeasured, rewritten, timestamps, callback, reset]
    help: What submits the dispatch
  groups: {type: int, default: 3000, min: 1, max: 65535, help: Workgroups}
outputs:
  data: {type: u32}
