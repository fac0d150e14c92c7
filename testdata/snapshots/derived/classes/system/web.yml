parameters:
  nginx:
    bind: ${_param:address}
    root: ${_param:web_root}
