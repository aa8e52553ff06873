steps:
  - {dispatch: scale, cover: n, spec: {0: workgroup}, bind: {0: x, 1: y}}
