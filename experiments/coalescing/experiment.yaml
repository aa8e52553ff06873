# yaml-language-server: $schema=../../docs/experiment.schema.json
format: 1
name: coalescing
title: Coalescing and data layout
week: 3
manual: ../../lab-manuals/03-coalescing.md
shaders:
  strided: {path: ../../shaders/coalescing/strided.comp}
  records: {path: ../../shaders/coalescing/records.comp}
  particles: {path: ../../shaders/coalescing/particles.comp, student: true}
  reference_gather: {path: ../../shaders/coalescing/reference-gather.comp}
  reference_particles: {path: ../../shaders/coalescing/reference-particles.comp}
params:
  kernel:
    type: choice
    default: particles
    choices: [strided, structs, arrays, particles]
    help: A strided copy; a sum over an array of structs, or over a struct of arrays; the task
  n: {type: int, default: 4096, min: 1, max: 128Mi, help: "Floats, records or particles"}
  stride: {type: int, default: 1, min: 1, max: 64, help: Floats from one lane's load to the next in the strided copy}
  offset: {type: int, default: 0, min: 0, max: 64, help: Floats before the strided copy's first}
  fields: {type: int, default: 1, min: 1, max: 8, help: How many of a record's 8 floats the sum reads}
  steps: {type: int, default: 1, min: 1, max: 128, help: Updates of the particles between packing and unpacking}
constraints:
  - kernel == 'strided' || (stride == 1 && offset == 0)
  - kernel == 'structs' || kernel == 'arrays' || fields == 1
  - kernel == 'particles' || steps == 1
sweeps:
  quick:
    - {kernel: strided, n: 1000, stride: 3, offset: 1}
    - {kernel: [structs, arrays], n: 1000, fields: 3}
    - {kernel: particles, n: 1000, steps: 3}
  model:
    - {kernel: strided, n: 1Mi, stride: 1..32:x2}
    - {kernel: strided, n: 1Mi, offset: [1, 8, 15, 16]}
    - {kernel: [structs, arrays], n: 1Mi, fields: 1..8:x2}
    - {kernel: particles, n: 128Ki, steps: [1, 2, 4, 8]}
  # The reference has a copy of each buffer, which `memory` counts.
  full:
    - kernel: strided
      n: &strided
        from: 4Mi
        touches: 4 * n * (min(stride, 16) + 1)  # a load takes up a cache line of at least 64 bytes
        memory: 8 * n * (stride + 1)
        binding: 4 * (offset + n * stride)
        groups: (n + 255) / 256
      stride: [1, 2, 3, 4, 6, 8, 12, 16, 24, 32]
    - {kernel: strided, n: *strided, offset: [1, 4, 8, 12, 16, 24, 31, 32]}
    # Times are plotted from here on, so each curve takes the size that its most frugal case needs.
    - kernel: [structs, arrays]
      n: {from: 8Mi, touches: 8 * n, memory: 72 * n, binding: 32 * n, groups: (n + 255) / 256}
      fields: 1..8
    - kernel: particles
      n: {from: 2Mi, touches: 40 * n, memory: 512 * n, binding: 64 * n, groups: (n + 255) / 256}
      steps: 1..16:x2
outputs:
  # A compiler may fuse products and sums, and 128 steps add up the differences.
  result: {type: f32, tolerance: {absolute: 1e-4, relative: 1e-4}}
  energy: {type: f32, tolerance: {absolute: 1e-4, relative: 1e-4}}
columns: [time, bandwidth, global_load_sectors]
plots:
  - {x: stride, y: bandwidth, title: What a stride costs, x_label: stride in floats, y_label: useful bandwidth}
  - {x: offset, y: bandwidth, title: What an offset costs, x_label: offset in floats, y_label: useful bandwidth}
  - {x: offset, y: global_load_sectors, title: What an offset touches, x_label: offset in floats, y_label: sectors}
  - {x: fields, y: time, series: kernel, title: Structs against arrays, x_label: fields read of 8}
  - {x: steps, y: time, title: Packing once and then each step, x_scale: linear}
not_modelled:
  - {what: DRAM pages and channels, when: stride > 16}
plan:
  let:
    is_task: kernel == 'particles'
    capacity: (n + 255) / 256 * 256
    slice: 4 * capacity  # bytes of `field` and of `energy` for each step
  given:
    source:
      type: f32
      count: "is_task ? 12 * n : kernel == 'strided' ? offset + (n - 1) * stride + 1 : 8 * n"
      columns: "is_task ? 12 : 0"
      fill: random
    field: {type: f32, count: "is_task ? steps * capacity : 1", fill: random, columns: "is_task ? capacity : 0"}
    result: {type: f32, count: "is_task ? 12 * n : n", columns: "is_task ? 12 : 0"}
    energy: {type: f32, count: "is_task ? steps * capacity : 1", fill: zeros, columns: "is_task ? capacity : 0"}
  buffers:
    state: {size: "is_task ? 64 * capacity : 4"}
    absent: {size: 48}  # stands for each buffer that a phase must not see
  steps:
    - if: kernel == 'strided'
      do:
        - {dispatch: strided, cover: n, bind: {0: source, 1: result}, push: {n: n, stride: stride, offset: offset}}
    - if: kernel == 'structs' || kernel == 'arrays'
      do:
        - dispatch: records
          cover: n
          spec: {0: fields, 1: kernel == 'structs'}
          bind: {0: source, 1: result}
          push: {n: n}
    - if: is_task
      do:
        - dispatch: particles
          cover: n
          spec: {0: 0}
          bind: {0: state, 1: source, 2: absent, 3: absent, 4: absent}
          push: {n: n, capacity: capacity}
        - barrier
        # A step alone sees its field and its energies, so no other dispatch can do its work.
        - for: t
          count: steps
          do:
            - dispatch: particles
              cover: n
              spec: {0: 1}
              bind:
                0: state
                1: absent
                2: {at: field + t * slice, size: 4 * n}
                3: {at: energy + t * slice, size: 4 * n}
                4: absent
              push: {n: n, capacity: capacity}
            - barrier
        - dispatch: particles
          cover: n
          spec: {0: 2}
          bind: {0: state, 1: absent, 2: absent, 3: absent, 4: result}
          push: {n: n, capacity: capacity}
  reference:
    steps:
      - if: "!is_task"
        do:
          - dispatch: reference_gather
            cover: n
            bind: {0: source, 1: result}
            push:
              n: n
              first: offset
              apart: "kernel == 'structs' ? 8 : stride"
              count: fields
              gap: "kernel == 'structs' ? 1 : n"
      - if: is_task
        do:
          - dispatch: reference_particles
            cover: n
            bind: {0: source, 1: result, 2: field, 3: energy}
            push: {n: n, capacity: capacity, steps: steps}
  # Only the useful bytes: a step needs to read 9 floats of a particle and to write 8.
  bytes: "is_task ? (68 * steps + 4 * 48) * n : 4 * (fields + 1) * n"
grading:
  gpu: mi50
  cases:
    tiny: {n: 1, steps: 1}
    ragged: {n: 301, steps: 3}
    long: {n: 509, steps: 128}  # so many steps that the style of packing hardly counts
  hidden:
    whole: {n: 512, steps: 2}
    longer: {n: 827, steps: 120}
  credit: {wrong: 0.5, hazard: 0.5}
  rubric:
    # The starter moves about 500 bytes of sectors for each particle and step. Atomics and uniform buffers
    # have no sectors, so the second condition rules them out.
    - name: Moves less than the starter
      points: 20
      cases: [long, longer]
      attempt: >-
        64 * (global_load_sectors + global_store_sectors) / (n * steps) <= 420
        && global_bytes <= global_load_bytes + global_store_bytes
      unless_correct: flops >= 0.5 * golden.flops && 64 * global_load_sectors <= 4 * global_load_bytes
      hint: The first figure is the bytes moved for each particle and step. Which words of a particle does a step need?
    - name: Correct
      points: 10
      require: correct
      per_case: true
      hint: Follow each field of one particle through pack, a step and unpack. Is it stored where it is loaded next?
    - name: Free of hazards
      points: 10
      require: clean
      hints:
        - {finding: race, text: No two particles may share a place in `state`.}
    # With the structs as they arrive, even perfect requests move 104 bytes.
    - name: Moves few sectors
      points: 60
      cases: [long, longer]
      ramp:
        - count: 64 * (global_load_sectors + global_store_sectors) / (n * steps)
          target: 100
          floor: 200
          hint: >-
            That is the bytes moved for each particle and step. Let the lanes of a wave fill whole sectors of
            64 bytes, and leave alone what a step does not need.
        - {count: global_load_requests, target: 2.5 * golden.global_load_requests, floor: 6 * golden.global_load_requests}
        - {count: instructions, target: 5 * golden.instructions, floor: 10 * golden.instructions}
