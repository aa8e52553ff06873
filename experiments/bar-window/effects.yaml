format: 1
cut:
  - mode=whole direction=write path=bar,host,dma,staged size=64MiB
  - mode=whole direction=read path=dma size=64MiB
  - mode=pieces direction=write path=bar piece=4KiB
  - mode=threads direction=write path=host-cached size=64MiB threads=4
figures:
  # The CPU's buffers can hold a small write until after the clock has stopped.
  - {metric: bandwidth, when: path == 'bar' && size >= 256KiB, link: 1, needs: [bar]}
  - {metric: bandwidth, when: "path in ['dma', 'staged']", link: 1}
effects:
  - claim: The CPU reads uncached memory slowly, and the BAR most slowly
    set: mode=whole direction=read
    metric: bandwidth
    falls: 5
    card: {set: "path=host-cached,bar size=256KiB", needs: [bar]}
    model: {sweep: single, set: "path=host-cached,host,bar size=1MiB", factor: 50}
  - claim: It writes every placement about as fast
    set: path=host-cached,host,bar size=1MiB
    metric: bandwidth
    flat: 1.5
    model: {sweep: single}
  - claim: A staged download beats reading the BAR
    set: mode=whole direction=read path=bar,staged
    metric: bandwidth
    rises: 3
    card: {set: size=256KiB, needs: [bar]}
    model: {sweep: single, set: size=1MiB, factor: 20}
  - claim: Unless it is tiny
    set: direction=read path=bar,staged size=256
    metric: bandwidth
    falls: 5
    model: {sweep: single}
  - claim: A small upload is faster through the BAR than by DMA
    set: mode=whole direction=write path=bar,dma
    metric: bandwidth
    falls: 3
    card: {set: size=1KiB, needs: [bar]}
    model: {sweep: single, set: size=16KiB, factor: 10}
  - claim: DMA nears the link's rate at large sizes
    set: mode=whole direction=write path=dma size=64MiB
    metric: bandwidth
    reaches: 0.4
    of: link
    card: {needs: [discrete, dma]}
  - claim: A larger window spreads each submit over more bytes
    set: mode=paging slots=1 window=64KiB,256KiB,4MiB
    metric: bandwidth
    rises: 1.2
    card: {set: size=64MiB}
    model: {sweep: single, set: size=8MiB, factor: 4}
  - claim: Overlap helps where the pages are large
    set: mode=paging size=8MiB window=1MiB slots=1,2
    metric: bandwidth
    rises: 1.05
    model: {sweep: single}
  - claim: And more submits hurt where they are small
    set: mode=paging size=1MiB window=64KiB slots=1,2
    metric: bandwidth
    falls: 1.3
    model: {sweep: single}
  - claim: The model has no cost for a flush or an invalidation
    set: mode=pieces path=host-cached direction=write,read piece=256,64KiB
    metric: bandwidth
    flat: 1.01
    model: {sweep: single, note: the model leaves out the cost of a mapping}
  - claim: The model has one CPU thread
    set: mode=threads threads=1,4
    metric: bandwidth
    flat: 1.01
    model: {sweep: single, note: the model leaves out all CPU threads but one}
