clases: []
parameters:
  a: 1
  a: 1
  b: 1
  b: 2
  host: $_param:address}
  ${_param:address}: key
  nginx:
    _param: {port: 1}
  jobs:
  - ~name: <b>&"x"
