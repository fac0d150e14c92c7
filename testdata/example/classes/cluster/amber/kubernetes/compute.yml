classes:
- system.kubernetes.pool
- cluster.amber
parameters:
  kubernetes:
    pool:
      network:
        # jumbo frames on this rack
        mtu: 8940
