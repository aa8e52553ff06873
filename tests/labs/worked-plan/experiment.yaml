# The plan that docs/counters.md works through.
format: 1
name: worked-plan
title: To VRAM and back in two halves
outputs:
  target: {type: u32}
plan:
  given:
    source: {type: u32, count: 512, fill: random, placement: host-cached, cpu_only: true}
    target: {type: u32, count: 512, placement: host, equals: source}
  buffers:
    stage: {size: 2048, placement: host}
    vram: {size: 4096, placement: device}
  steps:
    - cpu_copy: {from: source, to: stage, size: 2048}
    - {submit: up, queue: transfer, do: [copy: {from: stage, to: vram, size: 1024}]}
    - {submit: down, after: up, do: [copy: {from: vram, to: target, size: 1024}]}
    - {submit: up, queue: transfer, do: [copy: {from: stage + 1024, to: vram + 3072, size: 1024}]}
    - {submit: down, after: up, do: [copy: {from: vram + 3072, to: target + 1024, size: 1024}]}
