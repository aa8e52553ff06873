format: 1
title: AMD Radeon RX 580
values:
  wave: {value: 64, source: "Mesa, ac_gpu_info.c"}
  sector: {value: 64, source: "ROCm/rocprofiler-compute's documentation"}
  banks: {value: 32, source: "ROCm/rocprofiler-compute's documentation"}
  bank_groups: {value: amd, source: "nod-ai/amd-shark-ai's notes on LDS"}
  shared_bytes: {value: 64KiB, source: "RADV's limit for one workgroup; GPUOpen-Drivers/AMDVLK issue 420"}
  compute_units: {value: 36, source: "AMD's documentation"}
  integrated: {value: false, source: "a PCIe card"}
  memory: {value: 4GiB, source: "the machine that the labs are written for"}
  bar: {value: 256MiB, source: "the machine that the labs are written for"}
  gtt: {value: 8GiB, source: "assumed: half the RAM of a host with 16 GiB"}
