# Every mode, path and direction.
- --sweep quick
# Pieces that end within an atom of the uncached placements.
- --sweep single --set mode=pieces --set direction=write,read --set path=bar,host --set size=10001 --set piece=100
