steps:
  - copy: {from: source, to: target}
