# One copy into VRAM, whose time the card layer's CARD_LAYER_SPEEDS decides.
format: 1
name: copies
title: Copies into VRAM
params:
  origin: {type: choice, default: device, choices: [device, host], help: Where the bytes come from}
  size: {type: size, default: 4KiB, multiple_of: 4, help: Bytes to copy}
sweeps:
  quick: {origin: [device, host]}
  full: {origin: [device, host], size: [64KiB, 256KiB, 1MiB]}
outputs:
  target: {type: u32}
plan:
  given:
    near: {type: u32, count: size / 4, fill: iota, placement: device}
    far: {type: u32, count: size / 4, fill: iota, placement: host}
    target: {type: u32, count: size / 4, placement: device, equals: near}
  steps:
    - copy: {from: "origin == 'host' ? far : near", to: target}
  bytes: size
