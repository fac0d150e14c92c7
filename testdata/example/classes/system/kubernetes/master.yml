classes:
- system.kubernetes.common
parameters:
  kubernetes:
    master:
      enabled: true
      admin_password: ${_param:admin_password}
      network:
        engine: calico
        private_ip_range: ${_param:pod_network}
