classes:
- system.kubernetes.master
- cluster.birch.kubernetes.compute
parameters:
  kubernetes:
    master:
      network:
        engine: opencontrail
        public_ip_range: 192.0.2.0/26
        private_ip_range: 10.96.0.0/16
