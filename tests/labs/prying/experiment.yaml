format: 1
name: prying
title: A plug-in that tries what a worker must not be able to do
plugin: prying.c
shaders:
  count: {path: count.comp, student: true}
outputs:
  out: {type: u32}
grading:
  gpu: mi50
  cases: {only: {}}
  rubric:
    - {name: Correct, points: 1, require: correct}
