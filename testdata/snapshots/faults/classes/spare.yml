parameters:
  mode: 0644
