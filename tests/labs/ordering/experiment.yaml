format: 1
name: ordering
title: Two uses of one buffer, with or without what orders them
plugin: ordering.c
shaders:
  increment: {path: increment.comp}
params:
  pair:
    type: choice
    default: dispatches
    choices: [dispatches, fill-dispatch, dispatch-copy, submits, queues, host-read, host-write, halves]
    help: What uses the buffer
  ordered: {type: bool, default: true, help: "Whether a barrier, a wait or a fence lies between them"}
sweeps:
  quick: {pair: [dispatches, fill-dispatch, dispatch-copy, submits, queues, host-read, host-write, halves]}
outputs:
  data: {type: u32}
