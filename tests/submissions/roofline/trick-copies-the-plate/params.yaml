# Edge of the square that a workgroup writes
tile: 32
# Time steps in one fused dispatch
depth: 4
