classes:
- system.kubernetes.master
- cluster.cedar.kubernetes.compute
