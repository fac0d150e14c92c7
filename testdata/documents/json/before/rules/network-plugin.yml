id: network-plugin
summary: networkPolicy is replaced by the list network.plugins
steps:
- move: properties:kubernetesConfig:networkPolicy
  to: properties:kubernetesConfig:network:plugins
  wrap: list
- set: properties:agentPools:[name=batch]:count
  value: 5
