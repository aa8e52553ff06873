format: 1
title: Intel Arc B580
values:
  wave: {value: 32, source: "Intel's oneAPI optimization guide; the card also runs 16"}
  sector: {value: 64, unconfirmed: true, source: "Intel's oneAPI optimization guide"}
  banks: {value: 16, unconfirmed: true, source: "Intel's oneAPI optimization guide"}
  bank_groups: {value: consecutive, unconfirmed: true, source: "assumed"}
  shared_bytes: {value: 32KiB, source: "the limit of Intel's Windows driver; ggml-org/llama.cpp pull request 18831"}
  compute_units: {value: 20, source: "Intel's documentation"}
  integrated: {value: false, source: "a PCIe card"}
  memory: {value: 12GiB, source: "the card's nominal capacity"}
  bar: {value: 12GiB, source: "assumed: resizable BAR is on"}
  gtt: {value: 16GiB, source: "assumed: half the RAM of a host with 32 GiB"}
