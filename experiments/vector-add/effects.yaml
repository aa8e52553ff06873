format: 1
cut:
  - n=1Ki,1Mi,largest
figures:
  - {metric: upload_bandwidth, when: n >= 1Mi, link: 1}
  - {metric: download_bandwidth, when: n >= 1Mi, link: 1}
  - {metric: kernel_bandwidth, memory: 12 * n}
effects:
  - claim: Moving the data takes ever more of the time
    set: n=1000,64Ki,1Mi
    metric: transfer_share
    rises: 1.35
    model: {}
  - claim: The link takes most of the time of a large vector
    metric: transfer_share
    reaches: 70
    card: {set: n=largest, needs: [discrete]}
    model: {set: n=1Mi, factor: 95}
