id: k8s-contrail-keys
summary: OpenContrail's settings move from network to network.contrail
default: false
explanation: |
  `version`, `image` and `private_ip_range` mean something to other plugins too, so they
  move only for nodes that run OpenContrail. A definition that nodes of different
  plugins share is left to a person.
notice: |
  salt-formula-kubernetes reads `contrail` from e19660a (March 2018) on. From d389a5a on
  it reads `opencontrail` instead: follow this rule with k8s-network-enabled.
steps:
- move: kubernetes:{pool,master}:network:config
  to: kubernetes:$1:network:contrail:config
- move: kubernetes:pool:network:contrail_cni:image
  to: kubernetes:pool:network:contrail:cni_image
- move: "kubernetes:master:network:{port, default_domain, default_project, public_network,
    public_ip_range, public_pool, network_label, service_label, service_name, service_subnets,
    service_cluster_ip_range, pod_subnets, cluster_service, cluster_name, cluster_project,
    cluster_network, cluster_domain, cluster_owner, nested_mode, identity, message_queue,
    database, collector}"
  to: kubernetes:master:network:contrail:$1
- move: kubernetes:master:network:{version,image,private_ip_range}
  to: kubernetes:master:network:contrail:$1
  when:
  - kubernetes:master:network:opencontrail:enabled: true
  - kubernetes:master:network:cnis: opencontrail
  - kubernetes:master:network:engine: opencontrail
- move: kubernetes:pool:network:version
  to: kubernetes:pool:network:contrail:version
  when:
  - kubernetes:pool:network:opencontrail:enabled: true
  - kubernetes:pool:network:cnis: opencontrail
  - kubernetes:pool:network:engine: opencontrail
tests:
- name: a master's settings gather under contrail
  before:
    classes/control.yml: |
      parameters:
        kubernetes:
          master:
            network:
              engine: opencontrail
              public_network: default-domain:edge:Public
              private_ip_range: 10.96.0.0/16
  after:
    classes/control.yml: |
      parameters:
        kubernetes:
          master:
            network:
              engine: opencontrail
              contrail:
                private_ip_range: 10.96.0.0/16
                public_network: default-domain:edge:Public
- name: a range that nodes of two plugins share is left to a person
  skipped: 1
  before:
    classes/base.yml: 'parameters: {kubernetes: {master: {network: {private_ip_range: 10.96.0.0/16}}}}'
    nodes/one.yml: '{classes: [base], parameters: {kubernetes: {master: {network: {engine: calico}}}}}'
    nodes/two.yml: '{classes: [base], parameters: {kubernetes: {master: {network: {engine: opencontrail}}}}}'
