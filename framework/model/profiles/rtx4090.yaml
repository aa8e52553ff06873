format: 1
title: NVIDIA GeForce RTX 4090
values:
  wave: {value: 32, source: "NVIDIA's tuning guides"}
  sector: {value: 32, source: "NVIDIA's tuning guides; Kobzol/hardware-effects-gpu"}
  banks: {value: 32, source: "NVIDIA's tuning guides"}
  bank_groups: {value: nvidia, source: "stated for Volta and Turing, and seen in A100 timings"}
  shared_bytes: {value: 48KiB, source: "NVIDIA's tuning guides: the static limit of one block"}
  compute_units: {value: 128, source: "NVIDIA's data sheet"}
  integrated: {value: false, source: "a PCIe card"}
  memory: {value: 24GiB, source: "NVIDIA's data sheet"}
  bar: {value: 24GiB, source: "assumed: resizable BAR is on"}
  gtt: {value: 32GiB, source: "assumed: half the RAM of a host with 64 GiB"}
