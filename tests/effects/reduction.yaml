effects:
  - claim: Subgroups, and then a tree, cut the traffic of atomics
    run: --set n=64Ki --set items=1 --set kernel=atomics,subgroups,tree
    metric: global_bytes
    falls: 3.5
  - claim: A tree has eight times the barriers that the task needs
    run: --set n=64Ki --set items=1 --set kernel=tree,reduce
    metric: barriers
    falls: 8
  - claim: Narrower waves make more atomics
    run: --set n=64Ki --set items=1 --set kernel=subgroups --set wave_size=64,32,8
    metric: global_atomic_requests
    rises: 8
  - claim: More values for each lane spread the cost of the tree
    run: --set n=2Mi --set kernel=tree --set items=1,16
    metric: bandwidth
    rises: 1.3
  - claim: The model's times leave out the queue of atomics, and it says so
    run: --set n=2Mi --set items=1 --set kernel=atomics,subgroups
    metric: time
    flat: 1.3
    note: atomics at one address
