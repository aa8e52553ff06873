effects:
  - claim: One list is cheaper than many submits, and cheaper again without barriers
    run: --sweep sizes --set mode=wait-each,barriers,one-list --set count=64 --set n=256
    metric: per_dispatch
    falls: 15
  - claim: A barrier costs more than a tiny dispatch
    run: --sweep sizes --set mode=one-list,barriers --set count=64 --set n=256
    metric: per_dispatch
    rises: 3
  - claim: A batch shares the cost of its submit
    run: --sweep sizes --set mode=wait-each --set n=256 --set count=64 --set list_size=1,4,16,64
    metric: per_dispatch
    falls: 15
  - claim: A small dispatch takes as long as a tiny one
    run: --sweep sizes --set mode=wait-each --set n=64,16Ki
    metric: per_dispatch
    flat: 1.05
  - claim: The model cannot show what a wait costs, and says so
    run: --sweep sizes --set mode=wait-each,wait-once --set n=256
    metric: per_dispatch
    flat: 1.01
    note: what a wait costs
  - claim: A larger stage makes the task's frames cheaper
    run: --sweep task --set frames=16 --set pixels=256
    metric: per_frame
    falls: 2.5
