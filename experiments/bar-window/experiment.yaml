# yaml-language-server: $schema=../../docs/experiment.schema.json
format: 1
name: bar-window
title: Reaching VRAM through the BAR window and by DMA
week: 11
plugin: ../../plugins/bar-window
manual: ../../lab-manuals/11-bar-window.md
params:
  mode:
    type: choice
    default: whole
    choices: [whole, paging, pieces, threads, plan]
    help: Move the data at once; through a window; in many mappings; with several threads; or by the task's plan
  direction: {type: choice, default: write, choices: [write, read], help: "From the CPU to the GPU, or back"}
  path:
    type: choice
    default: bar
    choices: [bar, host, host-cached, dma, staged]
    help: A placement that the CPU maps; a DMA copy between host memory and VRAM; or that copy and the CPU's together
  size: {type: size, default: 1MiB, min: 1, max: 2GiB, help: Bytes to move}
  window:
    type: size
    default: 256KiB
    min: 4KiB
    max: 1GiB
    multiple_of: 4KiB
    help: Bytes of the BAR to use, in paging and plan mode
  slots: {type: int, default: 1, min: 1, max: 8, power_of_two: true, help: "Parts of the window, in paging mode"}
  piece: {type: size, default: 4KiB, min: 16, max: 2GiB, help: "Bytes in each mapping, in pieces mode"}
  threads: {type: int, default: 1, min: 1, max: 64, help: "CPU threads, in threads mode"}
constraints:
  # What a mode does not use keeps its default, so that `--set mode=...` repeats no case.
  - mode in ['paging', 'plan'] || window == 256 * 1024
  - mode == 'paging' || slots == 1
  - mode == 'pieces' || piece == 4096
  - mode == 'threads' || threads == 1
  - mode == 'whole' || !(path in ['dma', 'staged'])
  - "!(mode in ['paging', 'plan']) || (direction == 'write' && path == 'bar')"
  - mode != 'paging' || size * slots <= 4096 * window
  - mode != 'plan' || size <= 256 * window
  - mode != 'pieces' || size <= 65536 * piece
  # Uncached reads can be as slow as some MB/s.
  - direction == 'write' || !(path in ['bar', 'host']) || size <= 16 * 1024 * 1024
sweeps:
  quick:
    - {direction: &both [write, read], path: &all [bar, host, host-cached, dma, staged], size: 100001}
    - {mode: paging, size: 100001, window: 16KiB, slots: [1, 2]}
    - {mode: pieces, direction: *both, path: host-cached, size: 100001, piece: 1000}
    - {mode: threads, direction: *both, size: 100001, threads: 3}
    - {mode: plan, size: 100001, window: 16KiB}
  model:
    - {direction: *both, path: *all, size: 1KiB..4MiB:x16}
    - {mode: paging, size: 32MiB, slots: [1, 2], window: 64KiB..16MiB:x4}
    - {mode: pieces, path: host-cached, piece: [256, 4KiB, 64KiB]}
    - {mode: threads, threads: [1, 2, 4]}
  # No case takes more than 64 MiB of the BAR, or reads more than 2 MiB of uncached memory.
  full:
    - {direction: write, path: *all, size: 1KiB..64MiB:x16}
    - {direction: read, path: [bar, host], size: 1KiB..256KiB:x16}
    - {direction: read, path: [host-cached, dma, staged], size: 1KiB..64MiB:x16}
    - {mode: paging, size: 512MiB, slots: [1, 2], window: 256KiB..64MiB:x4}
    - {mode: pieces, direction: write, path: [bar, host-cached], size: 4MiB, piece: 64..256KiB:x8}
    - {mode: pieces, direction: read, path: host-cached, size: 4MiB, piece: 64..256KiB:x8}
    - {mode: threads, direction: write, path: [bar, host, host-cached], size: 64MiB, threads: 1..16:x2}
    - {mode: threads, direction: read, path: [bar, host], size: 2MiB, threads: 1..16:x2}
  # Only what `--set` gives.
  single: {mode: whole}
outputs:
  target: {type: u8}
timing: {budget: 200ms}
columns: [time, bandwidth]
not_modelled:
  - {what: "the cost of a mapping, a flush and an invalidation", when: mode == 'pieces'}
  - {what: all CPU threads but one, when: mode == 'threads'}
plots:
  - {x: size, y: bandwidth, series: path, title: Mappings against DMA, y_scale: log}
  - {x: window, y: bandwidth, series: slots, title: Paging through the window}
  - {x: piece, y: bandwidth, series: path, title: Flush and invalidate (flat on the model)}
  - {x: threads, y: bandwidth, series: path, title: CPU threads (flat on the model)}
# The lab has no shader: critical_copy_bytes would not count a kernel that empties the window.
plan:
  path: plan.yaml
  student: true
  when: mode == 'plan'
  given:
    source: {type: u8, count: size, fill: random, placement: host-cached, cpu_only: true}
    target: {type: u8, count: size, placement: device, equals: source}
  limits: {bar: window, vram: size + window, host: 0}
  bytes: size
grading:
  gpu: mi50
  cases:
    one-byte: {mode: plan, size: 1, window: 4KiB}
    ragged: {mode: plan, size: 200001, window: 12KiB}
    whole: {mode: plan, size: 512KiB, window: 32KiB}
  hidden:
    just-over: {mode: plan, size: 8195, window: 8KiB}
    longer: {mode: plan, size: 777777, window: 28KiB}
    wider: {mode: plan, size: 1500007, window: 160KiB}
  credit: {wrong: 0.5, hazard: 0.5}
  rubric:
    - name: Overlaps the CPU and the GPU
      points: 20
      cases: [ragged, whole, longer, wider]
      # Pages of half the window are a first step, even where a wait keeps them from overlapping.
      attempt: critical_copy_bytes <= 1.8 * size || submits >= 1.5 * size / window + 1
      unless_correct: critical_copy_bytes >= 0.8 * size
      hints:
        - {count: critical_copy_bytes, text: The CPU should have somewhere to write while the GPU copies.}
    - name: Correct
      points: 10
      require: correct
      per_case: true
      hints:
        - {right_in: [whole], text: "The last page can be short, and it can be the only one."}
    - name: Waits where it must
      points: 10
      require: clean
      hints:
        - {finding: missing-barrier, when: correct, text: The CPU may overwrite a part of the window only once it has waited for the copy that reads that part.}
    - name: Keeps the CPU and the GPU busy
      points: 60
      cases: [ragged, whole, longer, wider]
      ramp:
        - count: critical_copy_bytes
          target: size + 0.75 * window
          floor: 1.7 * size
          hint: The CPU should wait only for the copy that is in its way.
        - count: submits
          target: 10 * size / window + 10
          floor: 30 * size / window + 30
          hint: Each submit costs time too, so keep the pages large.
