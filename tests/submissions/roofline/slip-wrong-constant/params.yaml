# Each workgroup writes a square of 40 cells a side, at a depth of 6.
tile: 40
depth: 6
