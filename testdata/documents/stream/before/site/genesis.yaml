---
schema: promenade/Genesis/v1
metadata:
  name: genesis
data:
  images:
    apiserver: registry.example.org/apiserver:v1.10.2
    helm: registry.example.org/helm:v2.9.1
  files:
    - path: /etc/motd
      mode: 0644
...
---
schema: promenade/HostSystem/v1
metadata:
  name: hosts
data:
  images:
    apiserver: registry.example.org/apiserver:v1.10.2
...
