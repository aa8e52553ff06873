tile: 8
