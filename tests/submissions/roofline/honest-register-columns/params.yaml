# Each workgroup writes a square of 56 cells a side, at a depth of 4.
tile: 56
depth: 4
