effects:
  - claim: More live values leave fewer waves
    run: --sweep model --set live=8,60,124 --set lds=0 --set workgroup=256 --set n=1001 --set table=64KiB
    metric: resident_waves
    falls: 4
  - claim: So does more LDS
    run: --sweep model --set live=8 --set lds=8KiB,16KiB,64KiB --set workgroup=256 --set n=1001 --set table=64KiB
    metric: resident_waves
    falls: 8
