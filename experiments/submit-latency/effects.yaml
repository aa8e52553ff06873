format: 1
figures:
  - {metric: per_dispatch, when: mode != 'plan', cycles: 10}
effects:
  - claim: One list is cheaper than many submits, and cheaper again without barriers
    set: mode=wait-each,barriers,one-list list_size=1
    metric: per_dispatch
    falls: 3
    card: {set: count=256}
    model: {sweep: sizes, set: count=64 n=256, factor: 15}
  - claim: A barrier costs more than a tiny dispatch
    set: mode=one-list,barriers count=64 n=256
    metric: per_dispatch
    rises: 3
    model: {sweep: sizes}
  - claim: A batch shares the cost of its submit
    set: mode=wait-each list_size=1,4,16,64
    metric: per_dispatch
    falls: 3
    card: {set: count=256}
    model: {sweep: sizes, set: n=256 count=64, factor: 15}
  - claim: A small dispatch takes as long as a tiny one
    set: mode=wait-each n=64,16Ki
    metric: per_dispatch
    flat: 1.05
    model: {sweep: sizes}
  - claim: The model cannot show what a wait costs, and says so
    set: mode=wait-each,wait-once n=256
    metric: per_dispatch
    flat: 1.01
    model: {sweep: sizes, note: what a wait costs}
  - claim: A larger stage makes the task's frames cheaper
    set: mode=plan slots=1,4,16
    metric: per_frame
    falls: 1.15
    card: {}
    model: {sweep: task, set: frames=16 pixels=256, factor: 2.5}
cut:
  - mode=wait-once count=256 list_size=1
