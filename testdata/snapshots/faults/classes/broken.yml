parameters:
  ports: [${_param:port}]
