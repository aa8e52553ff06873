format: 1
name: double
title: Doubling a vector
plugin: libdouble.so
shaders:
  double: {path: double.comp}
params:
  n: {type: int, default: 10000, min: 1, max: 1Mi, help: Elements}
outputs:
  y: {type: f32}
