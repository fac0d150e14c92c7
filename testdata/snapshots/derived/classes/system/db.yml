parameters:
  _param:
    peers: [a]
