format: 1
cut:
  - mode=staged,pipelined,shared,peer direction=one-way size=16MiB
  - mode=pipelined,peer direction=both size=16MiB
figures:
  - {metric: bandwidth, when: mode != 'peer', link: "direction == 'both' ? 0.5 : 1"}
  # A bridge between two cards can carry several times as much as their slots.
  - {metric: bandwidth, when: mode == 'peer', link: "direction == 'both' ? 0.1 : 0.2", needs: [peer]}
effects:
  - claim: Overlap, and fewer copies, raise the bandwidth
    set: direction=one-way
    metric: bandwidth
    rises: 1.2
    card: {set: "mode=staged,shared size=256MiB", needs: [peer]}
    model:
      set: mode=staged,pipelined,shared,peer size=2MiB
      factor: 3
      note: leaves out switches and NUMA nodes
