parameters:
  _param:
    address: 10.0.0.1
    db_password: example
    spare: 1
  dns: [a]
  =region: north
  login: ${_param:db_password}
  port: 80
