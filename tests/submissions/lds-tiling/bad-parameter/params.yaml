tile: 12
