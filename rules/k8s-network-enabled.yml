id: k8s-network-enabled
summary: network.engine and network.cnis are replaced by an enabled flag for each plugin
default: false
explanation: |
  This is the schema that lasted. The rule starts from `engine`, from `cnis`, or from a mix
  of them. Maps merge, so a layer that overrides another plugin switches that one off.
  The block `contrail` becomes `opencontrail`, and Flannel's address range moves under `flannel`.
notice: |
  salt-formula-kubernetes reads `enabled` from d389a5a (15 March 2018) on. There, an `engine`
  that any class still sets wins over the new keys and needs the old ones, so update
  read-only classes as well. Run k8s-calico-keys and k8s-contrail-keys before this rule.
steps:
# By way of `cnis`, so that a model with both keys is settled before it is spread.
- move: kubernetes:{pool,master}:network:engine
  to: kubernetes:$1:network:cnis
  map: {none: []}
  wrap: list
  infer:
    from-child: {calico: calico, flannel: flannel, contrail: opencontrail, opencontrail: opencontrail}
    unless: enabled
- move: kubernetes:master:network:private_ip_range
  to: kubernetes:master:network:flannel:private_ip_range
  when:
  - kubernetes:master:network:flannel:enabled: true
  - kubernetes:master:network:cnis: flannel
- move: kubernetes:{pool,master}:network:contrail
  to: kubernetes:$1:network:opencontrail
- move: kubernetes:{pool,master}:network:cnis
  to: kubernetes:$1:network
  spread: enabled
  map: {none: [], contrail: opencontrail}
  values: [calico, flannel, genie, opencontrail]
- remove: kubernetes:common:network:{engine,cnis}
tests:
- name: an override ends with only its own plugin enabled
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
              engine: opencontrail
              contrail:
                version: 4.0
  after:
    classes/base.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              calico:
                enabled: true
    classes/edge.yml: |
      classes:
      - base
      parameters:
        kubernetes:
          pool:
            network:
              opencontrail:
                enabled: true
                version: 4.0
              calico:
                enabled: false
- name: a list that appends keeps what is beneath it
  before:
    classes/base.yml: 'parameters: {kubernetes: {pool: {network: {cnis: [calico]}}}}'
    classes/edge.yml: '{classes: [base], parameters: {kubernetes: {pool: {network: {cnis: [genie]}}}}}'
  after:
    classes/base.yml: 'parameters: {kubernetes: {pool: {network: {calico: {enabled: true}}}}}'
    classes/edge.yml: '{classes: [base], parameters: {kubernetes: {pool: {network: {genie: {enabled: true}}}}}}'
- name: no plugin at all is spelled out where a read-only class has one
  before:
    .gitignore: classes/vendor/
    classes/vendor/pool.yml: 'parameters: {kubernetes: {pool: {network: {engine: calico}}}}'
    classes/edge.yml: '{classes: [vendor.pool], parameters: {kubernetes: {pool: {network: {engine: none}}}}}'
  after:
    classes/edge.yml: '{classes: [vendor.pool], parameters: {kubernetes: {pool: {network: {calico: {enabled: false}, flannel: {enabled: false}, genie: {enabled: false}, opencontrail: {enabled: false}}}}}}'
