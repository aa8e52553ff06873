# Copies source to target a chunk at a time, waiting after each download and each upload.
let:
  pieces: (size + chunk - 1) / chunk
  last: pieces - 1

buffers:
  bounce:
    size: chunk
    shared: true

steps:
  - for: piece
    count: pieces
    do:
      - let: {offset: piece * chunk, length: "min(chunk, size - offset)"}
      - submit: download
        queue: transfer
        device: 0
        do:
          - copy: {from: source + offset, to: bounce, size: length}
      - wait: download

      - submit: upload
        queue: transfer
        device: 1
        do:
          - copy: {from: bounce, to: target + offset, size: length}
      - wait: upload
