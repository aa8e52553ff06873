tile: 16
depth: 1
