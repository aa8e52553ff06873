buffers:
  index: {placement: host}
  early: {placement: host}
  late: {placement: host}
  log: {placement: host}
  sums: {placement: host}
steps: []
