format: 1
figures:
  - {metric: bandwidth, when: origin == 'host', link: 1}
  - {metric: bandwidth, when: origin == 'device', memory: size}
effects:
  - claim: The link is slower than VRAM
    set: origin=device,host size=largest
    metric: bandwidth
    falls: 2
    card: {needs: [discrete]}
  - claim: DMA nears the link's rate
    set: origin=host size=largest
    metric: bandwidth
    reaches: 0.4
    of: link
    card: {needs: [discrete, dma]}
  - claim: A second card changes nothing
    set: origin=device size=256KiB,largest
    metric: bandwidth
    flat: 1.1
    card: {needs: [peer]}
