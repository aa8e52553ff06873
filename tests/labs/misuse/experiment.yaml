format: 1
name: misuse
title: Mistakes in a plug-in
plugin: misuse.c
params:
  mistake:
    type: choice
    default: noise
    help: Which one to make
    choices: &all
      [parameter, parameter-type, device, "null", struct-size, short-struct, placement, handle, range, map-vram,
       unmap, use-mapped, share, late-peers, shader, copy, overlap, queue, metric, status, output,
       output-type, reference, no-check, no-measurement, noise]
sweeps:
  quick: {mistake: *all}
outputs:
  a: {type: u32}
