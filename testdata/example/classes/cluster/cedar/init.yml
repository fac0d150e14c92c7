classes:
- system.linux.base
parameters:
  _param:
    cluster_name: cedar
    subnet: 10.3.0
    api_address: ${_param:subnet}.10
    admin_password: example-cedar
