applications:
- kubernetes
parameters:
  _param:
    kubernetes_release: v1.9.3
    pod_network: 10.244.0.0/16
  kubernetes:
    common:
      release: ${_param:kubernetes_release}
      api_endpoint: https://${_param:api_address}:6443
