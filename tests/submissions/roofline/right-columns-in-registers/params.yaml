tile: 52
depth: 6
