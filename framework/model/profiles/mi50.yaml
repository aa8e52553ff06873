format: 1
title: AMD Instinct MI50
values:
  wave: {value: 64, source: "Mesa, ac_gpu_info.c"}
  sector: {value: 64, source: "ROCm/rocprofiler-compute's documentation"}
  banks: {value: 32, source: "ROCm/rocprofiler-compute's documentation"}
  bank_groups: {value: amd, source: "nod-ai/amd-shark-ai's notes on LDS"}
  shared_bytes: {value: 64KiB, source: "RADV's limit for one workgroup; GPUOpen-Drivers/AMDVLK issue 420"}
  compute_units: {value: 60, source: "AMD's documentation"}
  integrated: {value: false, source: "a PCIe card"}
  memory: {value: 32GiB, source: "the machine that the labs are written for"}
  bar: {value: 32GiB, source: "the machine that the labs are written for"}
  gtt: {value: 64GiB, source: "assumed: half the RAM of a host with 128 GiB"}
