# The sizes are small, so the model is cut down to two of an MI50's 60 units, with their share of its bandwidth.
effects:
  - claim: At a batch of 1, fewer bits give more tokens
    run: >-
      --device model:mi50:compute_units=2:bandwidth=34:launch=0
      --sweep quick --set rows=128 --set columns=4096 --set batch=1
    metric: tokens_per_second
    rises: 4
  - claim: A small batch of wide weights costs little more than one vector
    run: >-
      --device model:mi50:compute_units=2:bandwidth=34:launch=0
      --sweep quick --set rows=128 --set columns=2048 --set format=f32 --set batch=1,2,4
    metric: time
    flat: 1.25
  - claim: A batch multiplies the tokens
    run: >-
      --device model:mi50:compute_units=2:bandwidth=34:launch=0
      --sweep quick --set rows=128 --set columns=2048 --set format=f32 --set batch=1,4,16
    metric: tokens_per_second
    rises: 9
  - claim: At a batch of 64 arithmetic is the limit, and the format hardly matters
    run: >-
      --device model:mi50:compute_units=2:bandwidth=34:launch=0
      --sweep quick --set rows=128 --set columns=1024 --set format=f32,q4 --set batch=64
    metric: tokens_per_second
    flat: 1.3
  - claim: Weights in host memory come at the link's rate
    run: --sweep quick --set rows=3840 --set columns=512 --set format=f32 --set batch=1 --set memory=device,host
    metric: tokens_per_second
    falls: 8
on_cards:
  - --sweep quick --set rows=5 --set columns=96 --set format=q4 --set batch=1 --set memory=device,host
