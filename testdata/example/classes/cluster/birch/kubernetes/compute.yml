classes:
- system.kubernetes.pool
- cluster.birch
parameters:
  kubernetes:
    pool:
      network:
        engine: opencontrail  # shares a fabric with the VMs
        config:
          api_host: ${_param:subnet}.20
