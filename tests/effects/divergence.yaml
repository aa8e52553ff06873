effects:
  - claim: One lane that disagrees makes its wave pay for both paths
    run: --set kernel=branch --set n=256 --set rounds=4096 --set taken=0,1
    metric: time
    rises: 1.8
  - claim: How many disagree does not matter
    run: --set kernel=branch --set n=256 --set rounds=1024 --set taken=1,32,63
    metric: time
    flat: 1.01
  - claim: A wave pays for each path of a switch that it takes
    run: --set kernel=switch --set n=64 --set rounds=128 --set streak=1 --set ways=1,2,8,64
    metric: instructions
    rises: 60
    note: instruction cache
  - claim: Waves that differ only from each other pay nothing
    run: --set kernel=switch --set n=4096 --set rounds=32 --set streak=64 --set ways=1,64
    metric: instructions
    flat: 1.02
  - claim: A workgroup of 65 costs two waves
    run: --set kernel=straight --set n=4160 --set rounds=32 --set workgroup=64,65
    metric: instructions
    rises: 1.9
  - claim: Regrouping saves most of the instructions
    run: --set kernel=direct,regroup --set n=1024 --set rounds=128 --set ways=8
    metric: instructions
    falls: 2.5
