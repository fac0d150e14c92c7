classes:
- system.salt.master
- cluster.birch
parameters:
  _param:
    node_address: ${_param:subnet}.2
