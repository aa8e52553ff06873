steps:
  - submit:
    device: 1
    do:
      - {if: size >= 4, do: [fill: {to: target, size: size / 4 * 4, value: 0}]}
