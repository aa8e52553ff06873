format: 1
name: empty
title: Submitting an empty list, and waiting for it
plugin: empty.c
outputs:
  word: {type: u32}
