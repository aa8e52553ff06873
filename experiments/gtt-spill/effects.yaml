format: 1
figures:
  - {metric: bandwidth, when: spill > 0, link: spill / 100}
  - {metric: bandwidth, memory: size}
effects:
  - claim: Bandwidth falls off a cliff
    set: spill=0,10,100
    metric: bandwidth
    falls: 3
    card: {needs: [discrete]}
    model: {set: size=16MiB, factor: 20}
  - claim: What has spilled comes at the link's rate
    set: spill=100
    metric: bandwidth
    reaches: 0.3
    of: link
    card: {needs: [discrete]}
  - claim: An integrated GPU has no cliff
    set: spill=0,100
    metric: bandwidth
    flat: 1.6
    card: {needs: [integrated]}
    model: {set: size=4MiB, gpu: radeon8060s, factor: 1.01}
