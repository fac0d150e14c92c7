classes:
- system.kubernetes.master
- cluster.amber.kubernetes.compute
parameters:
  kubernetes:
    master:
      network:
        etcd:
          host: ${_param:api_address}
