format: 1
title: AMD Radeon 8060S
values:
  wave: {value: 64, source: "RADV's default; the GPU also runs 32"}
  sector: {value: 128, source: "Mesa, ac_gpu_info.c"}
  banks: {value: 32, source: "ROCm/rocprofiler-compute's documentation"}
  bank_groups: {value: amd, unconfirmed: true, source: "nod-ai/amd-shark-ai's notes on LDS, which measure older cards"}
  shared_bytes: {value: 64KiB, source: "RADV's limit for one workgroup; GPUOpen-Drivers/AMDVLK issue 420"}
  compute_units: {value: 40, source: "AMD's documentation"}
  integrated: {value: true, source: "AMD's documentation"}
  memory: {value: 16GiB, source: "the machine that the labs are written for"}
  bar: {value: 16GiB, source: "the machine that the labs are written for"}
  gtt: {value: 104GiB, source: "the machine that the labs are written for"}
