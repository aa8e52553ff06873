shaders:
  smooth: {path: {{shaders}}smooth.comp, student: true}
  reference: {path: {{shaders}}reference.comp, secret: true}
plan:
  let: {passes: 3}
  given:
    x: {type: f32, count: n, fill: random}  # or file: x.npy
    y: {type: f32, count: n}                # with expected: y.npy, it needs no reference
  buffers:
    ping: {size: 4 * n}
    pong: {size: 4 * n}
  steps:
    - for: pass
      count: passes
      do:
        - let:
            from: "pass == 0 ? x : pass % 2 == 1 ? ping : pong"
            to: "pass == passes - 1 ? y : pass % 2 == 0 ? ping : pong"
        - {dispatch: smooth, cover: n, bind: {0: from, 1: to}, push: {n: n}}
        - barrier
  reference: {shaders: {smooth: reference}}  # the same steps with this shader give the expected y
  bytes: 8 * n * passes
