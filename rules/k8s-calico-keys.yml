id: k8s-calico-keys
summary: Calico's settings move from network to network.calico
default: false
explanation: |
  These keys are Calico's whichever plugin a node runs, so they move for all nodes,
  and enable nothing. Only the master's `image`, `version`, `source` and `hash` depend
  on the plugin. Keys that the formula never read are left alone.
notice: |
  salt-formula-kubernetes reads these keys from a7b8d35 (March 2018) on. A master without
  the pool role needs `calico.calicoctl_image`, which replaces the calicoctl download.
  From d389a5a on, a node that still gets `engine: calico` from any class needs the old keys.
steps:
- move: kubernetes:{pool,master}:network:{etcd,as,libnetwork_enabled,prometheus,systemd}
  to: kubernetes:$1:network:calico:$2
- move: kubernetes:{pool,master}:network:calico_network_backend
  to: kubernetes:$1:network:calico:network_backend
- move: kubernetes:pool:network:{image,mtu,no_default_pools}
  to: kubernetes:pool:network:calico:$1
- move: kubernetes:master:network:{mtu,no_default_masters}
  to: kubernetes:master:network:calico:$1
- move: kubernetes:pool:network:{calicoctl,cni}:image
  to: kubernetes:pool:network:calico:$1_image
- move: kubernetes:master:network:image
  to: kubernetes:master:network:calico:image
  when: &master-runs-calico
  - kubernetes:master:network:calico:enabled: true
  - kubernetes:master:network:cnis: calico
  - kubernetes:master:network:engine: calico
- remove: kubernetes:master:network:{source,version,hash}
  when: *master-runs-calico
tests:
- name: blocks and single keys gather under calico
  before:
    classes/compute.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              engine: calico
              # the cluster's own etcd
              etcd:
                host: 10.0.0.10
              cni:
                image: calico/cni:v1.11
  after:
    classes/compute.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              engine: calico
              calico:
                cni_image: calico/cni:v1.11
                # the cluster's own etcd
                etcd:
                  host: 10.0.0.10
- name: the version of another plugin stays
  before:
    classes/control.yml: 'parameters: {kubernetes: {master: {network: {engine: opencontrail, version: 4.0}}}}'
