tile: 28
depth: 2
