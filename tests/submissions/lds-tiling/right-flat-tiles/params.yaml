tile: 32
