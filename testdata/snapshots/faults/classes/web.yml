classes:
- base
- vendor.db
- base
- vendor.cache
parameters:
  _param:
    db_pasword: other
  dns: b
  bind: ${_param:adress}
  region: south
  port: 80
