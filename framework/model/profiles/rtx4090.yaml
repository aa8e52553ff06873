format: 1
title: NVIDIA GeForce RTX 4090
values:
  wave: {value: 32, source: "NVIDIA's tuning guides"}
  sector: {value: 32, source: "NVIDIA's tuning guides; Kobzol/hardware-effects-gpu"}
  banks: {value: 32, source: "NVIDIA's tuning guides"}
  bank_groups: {value: nvidia, source: "stated for Volta and Turing, and seen in A100 timings"}
  shared_bytes: {value: 48KiB, source: "the limit of NVIDIA's Vulkan driver on Ampere and Ada; ggml-org/llama.cpp pull request 14903"}
  compute_units: {value: 128, source: "NVIDIA's documentation"}
  integrated: {value: false, source: "a PCIe card"}
  memory: {value: 24GiB, source: "the card's nominal capacity"}
  bar: {value: 24GiB, source: "assumed: resizable BAR is on"}
  gtt: {value: 32GiB, source: "assumed: half the RAM of a host with 64 GiB"}
