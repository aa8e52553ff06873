tile: 16
