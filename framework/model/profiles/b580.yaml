format: 1
title: Intel Arc B580
values:
  wave: {value: 32, source: "Intel's oneAPI optimization guide; the card also runs 16"}
  sector: {value: 64, unconfirmed: true, source: "Intel's oneAPI optimization guide"}
  banks: {value: 16, unconfirmed: true, source: "Intel's oneAPI optimization guide"}
  bank_groups: {value: consecutive, unconfirmed: true, source: "assumed"}
  shared_bytes: {value: 64KiB, unconfirmed: true, source: "assumed: half of a core's 128 KB"}
  compute_units: {value: 20, source: "Intel's data sheet"}
  integrated: {value: false, source: "a PCIe card"}
  memory: {value: 12GiB, source: "Intel's data sheet"}
  bar: {value: 12GiB, source: "assumed: resizable BAR is on"}
  gtt: {value: 16GiB, source: "assumed: half the RAM of a host with 32 GiB"}
