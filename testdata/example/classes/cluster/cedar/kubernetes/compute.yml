classes:
- system.kubernetes.pool
- cluster.cedar
parameters:
  kubernetes:
    pool:
      max_pods: 60
