id: k8s-network-cnis
summary: network.engine is replaced by the list network.cnis
ecosystems: [reclass, kapitan]
explanation: |
  salt-formula-kubernetes came to choose its network plugins by the list `cnis`
  instead of the single `engine`. Lists append where scalars replace, so a layer
  that overrides another one gets `~cnis`. The `engine` under `common` was never read.
notice: |
  Only salt-formula-kubernetes from 263ee60 (7 March 2018) up to, but not including,
  d389a5a (15 March 2018) reads `cnis`. Earlier versions need `engine`. Later ones ignore
  `cnis` and enable no plugin: for those, run `reclint migrate --rule k8s-network-enabled`.
steps:
- move: kubernetes:{pool,master}:network:engine
  to: kubernetes:$1:network:cnis
  map: {none: []}
  wrap: list
  infer:
    from-child: {calico: calico, flannel: flannel, contrail: opencontrail, opencontrail: opencontrail}
    unless: enabled
- remove: kubernetes:common:network:engine
tests:
- name: an override does not append to the list beneath it
  findings: 2
  before:
    classes/base.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              engine: calico
    classes/edge.yml: |
      classes:
      - base
      parameters:
        kubernetes:
          pool:
            network:
              engine: flannel
  after:
    classes/base.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              cnis:
              - calico
    classes/edge.yml: |
      classes:
      - base
      parameters:
        kubernetes:
          pool:
            network:
              ~cnis:
              - flannel
- name: a class that has moved on to `enabled` gets no list for an inherited engine
  findings: 0
  before:
    .gitignore: classes/vendor/
    classes/vendor/pool.yml: 'parameters: {kubernetes: {pool: {network: {engine: calico}}}}'
    classes/edge.yml: |
      classes: [vendor.pool]
      parameters: {kubernetes: {pool: {network: {calico: {enabled: true}}}}}
