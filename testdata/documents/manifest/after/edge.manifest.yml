name: edge
releases:
- name: docker
  version: "31.1.0"
- name: kubo
  version: "0.17.0"  # pinned
  sha1: ((kubo_sha1))
instance_groups:
- name: worker
  instances: 3
