effects:
  - claim: Overlap, then one copy less, then one link less, each raise the bandwidth
    run: --set size=2MiB --set direction=one-way --set mode=staged,pipelined,shared,peer
    metric: bandwidth
    rises: 3
    note: leaves out switches and NUMA nodes
