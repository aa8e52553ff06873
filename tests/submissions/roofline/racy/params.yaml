tile: 24
depth: 4
