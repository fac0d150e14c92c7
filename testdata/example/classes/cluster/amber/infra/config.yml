classes:
- system.salt.master
- cluster.amber
parameters:
  _param:
    node_address: ${_param:subnet}.2
