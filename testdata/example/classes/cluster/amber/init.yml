classes:
- system.linux.base
parameters:
  _param:
    cluster_name: amber
    subnet: 10.1.0
    api_address: ${_param:subnet}.10
    admin_password: example-amber
