format: 1
figures:
  - {metric: bandwidth, when: kernel == 'chase', memory: table}
effects:
  - claim: More live values leave fewer waves
    set: lds=0 workgroup=256
    metric: bandwidth
    falls: 1.5
    card: {set: "live=8,288"}
    model: {set: "live=8,60,124 n=1001 table=64KiB", metric: resident_waves, factor: 4}
  # Small workgroups leave too few waves even for a card with much LDS.
  - claim: More LDS leaves fewer waves
    set: live=8
    metric: bandwidth
    falls: 1.3
    card: {set: "workgroup=64 lds=0,32KiB"}
    model: {set: "workgroup=256 lds=8KiB,16KiB,64KiB n=1001 table=64KiB", metric: resident_waves, factor: 8}
