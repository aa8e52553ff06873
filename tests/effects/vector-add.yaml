effects:
  - claim: Moving the data takes ever more of the time
    run: --set n=1000,64Ki,1Mi
    metric: transfer_share
    rises: 1.35
