classes:
- system.kubernetes.common
parameters:
  kubernetes:
    pool:
      enabled: true
      network:
        engine: calico
        mtu: 1440
