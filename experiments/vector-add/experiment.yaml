format: 1
name: vector-add
title: Adding two vectors, and what it costs to move them
plugin: ../../plugins/vector-add
shaders:
  add: {path: ../../shaders/vector-add/add.comp, student: true}
params:
  n: {type: int, default: 1Mi, min: 1, max: 2^30, help: Elements in each vector}
  workgroup: {type: int, default: 256, min: 1, max: 1024, help: Invocations in a workgroup}
sweeps:
  quick: {n: [1, 1000, 64Ki, 1Mi]}
  # Every device takes 65,535 workgroups, which is just under 16Mi elements.
  full: {n: [1Ki..4Mi:x4, 16e6]}
outputs:
  c: {type: f32}
columns: [time, upload_time, kernel_time, download_time, transfer_share, kernel_bandwidth]
plots:
  - {x: n, y: transfer_share}
  - {x: n, y: kernel_bandwidth}
