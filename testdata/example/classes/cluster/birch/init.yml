classes:
- system.linux.base
parameters:
  _param:
    cluster_name: birch
    subnet: 10.2.0
    api_address: ${_param:subnet}.10
    admin_password: example-birch
