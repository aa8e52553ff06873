effects:
  - claim: The CPU reads uncached memory slowly, and the BAR most slowly
    run: --sweep single --set direction=read --set path=host-cached,host,bar --set size=1MiB
    metric: bandwidth
    falls: 50
  - claim: It writes every placement about as fast
    run: --sweep single --set path=host-cached,host,bar --set size=1MiB
    metric: bandwidth
    flat: 1.5
  - claim: A staged download beats reading the BAR
    run: --sweep single --set direction=read --set path=bar,staged --set size=1MiB
    metric: bandwidth
    rises: 20
  - claim: Unless it is tiny
    run: --sweep single --set direction=read --set path=bar,staged --set size=256
    metric: bandwidth
    falls: 5
  - claim: A small upload is faster through the BAR than by DMA
    run: --sweep single --set path=bar,dma --set size=16KiB
    metric: bandwidth
    falls: 10
  - claim: A larger window spreads each submit over more bytes
    run: --sweep single --set mode=paging --set size=8MiB --set window=64KiB,256KiB,4MiB
    metric: bandwidth
    rises: 4
  - claim: Overlap helps where the pages are large
    run: --sweep single --set mode=paging --set size=8MiB --set window=1MiB --set slots=1,2
    metric: bandwidth
    rises: 1.05
  - claim: And more submits hurt where they are small
    run: --sweep single --set mode=paging --set size=1MiB --set window=64KiB --set slots=1,2
    metric: bandwidth
    falls: 1.3
  - claim: The model has no cost for a flush or an invalidation
    run: --sweep single --set mode=pieces --set path=host-cached --set direction=write,read --set piece=256,64KiB
    metric: bandwidth
    flat: 1.01
    note: the model leaves out the cost of a mapping
  - claim: The model has one CPU thread
    run: --sweep single --set mode=threads --set threads=1,4
    metric: bandwidth
    flat: 1.01
    note: the model leaves out all CPU threads but one
on_cards:
  # Every mode, path and direction.
  - --sweep quick
  # Pieces that end within an atom of the uncached placements.
  - --sweep single --set mode=pieces --set direction=write,read --set path=bar,host --set size=10001 --set piece=100
