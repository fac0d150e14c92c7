classes:
- system.salt.master
- cluster.cedar
parameters:
  _param:
    node_address: ${_param:subnet}.2
