# Each workgroup writes a square of 32 cells a side, at a depth of 1.
tile: 32
depth: 1
