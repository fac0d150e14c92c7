- name: --fix removes equal copies only
  args: [check, --fix]
  files:
    classes/b.yml: |
      {}
    classes/a.yml: |
      classes:
      - b
      - b
      parameters:
        x: 1
        y: 1
        x: 1  # note
        y: 2
  after:
    classes/a.yml: |
      classes:
      - b
      parameters:
        y: 1
        x: 1  # note
        y: 2
  exit: 1
  says:
  - 'Fixed: 2 findings'

- name: settings, severities and inline ignores
  args: [check, --format, concise]
  files:
    reclint.yml: |
      ignore: [unknown-section]
      severity: {yaml-typing: error, duplicate-key: off}
    classes/a.yml: |
      other: 1
      parameters:
        a: 0644
        b: 0644  # reclint: ignore[yaml-typing]
        # reclint: ignore[yaml-typing]
        c: 0644
        d: 1
        d: 2
  exit: 1
  says:
  - 'a.yml:3:6: error[yaml-typing]'
  never_says:
  - a.yml:4
  - a.yml:6
  - duplicate
  - section

- name: --deny-warnings
  args: [check, --deny-warnings]
  files:
    classes/a.yml: |
      parameters:
        a: 0644
  exit: 1

- name: an absent layer is one notice
  args: [check]
  files:
    .gitmodules: |
      [submodule "s"]
        path = classes/system
    classes/a.yml: |
      classes:
      - system.a
      - system.b
      parameters:
        x: ${_param:y}
    nodes/n.yml: |
      classes: [a]
  says:
  - git submodule update --init
  - No findings

- name: a bare repo is mounted
  args: [check, --mount, system, --format, concise]
  files:
    a.yml: |
      classes: [system.b, service.x, system.gone]
    b.yml: |
      {}
  exit: 1
  says:
  - '`system.gone` does not exist'
  never_says:
  - service.x

- name: derived nodes get what the deployment supplies
  args: [check, --format, concise]
  files:
    classes/cluster/c/infra/config.yml: |
      parameters:
        reclass:
          storage:
            class_mapping:
              web:
                expression: <<node_hostname>>__startswith__web
                node_class: {value_template: [cluster.<<node_cluster>>.web]}
                node_param: {ip: {value_template: <<node_ip>>}}
                cluster_param: {vip: {value_template: <<node_ip>>}}
    classes/cluster/c/web.yml: |
      parameters:
        a: ${_param:ip} ${_param:vip} ${_param:gone}
  exit: 1
  says:
  - _param:gone
  never_says:
  - _param:ip
  - _param:vip

- name: lists that append after a migration
  args: [check]
  files:
    .gitignore: |
      classes/vendor/
    classes/vendor/r.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              cnis: [calico]
    classes/a.yml: |
      classes:
      - vendor.r
      parameters:
        kubernetes:
          pool:
            network:
              cnis: [flannel]
  says:
  - append to each other
  - ~cnis

- name: a cycle is reported once
  args: [check, --format, concise]
  files:
    classes/a.yml: |
      classes:
      - b
    classes/b.yml: |
      classes:
      - a
  exit: 1
  says:
  - a → b → a
  never_says:
  - b → a → b

- name: a broken file does not cascade
  args: [check, --format, concise]
  files:
    classes/a.yml: "parameters:\n\tx: 1\n"
    nodes/n.yml: |
      classes:
      - a
      parameters:
        y: ${x}
  exit: 1
  says:
  - a.yml:2:1
  - tab
  never_says:
  - unresolved

- name: where reclass trips over the order of keys
  args: [check, --format, concise]
  files:
    classes/a.yml: |
      parameters:
        x: ${d:k}
        d: ${e}
        e: {k: "${z}"}
        z: 1
    nodes/n.yml: |
      classes: [a]
  exit: 1
  says:
  - reclass leaves `x` unresolved

- name: a value that contains itself
  args: [check, --format, concise]
  files:
    classes/a.yml: |
      parameters:
        d: {k: "${d}"}
    nodes/n.yml: |
      classes: [a]
  exit: 1
  says:
  - error[reference-cycle]

- name: a folder with no model
  args: [check]
  files:
    notes.txt: |
      x
  exit: 2
  says:
  - no reclass model

- name: an unknown id
  args: [check, --select, duplicate-keys]
  files:
    classes/a.yml: |
      {}
  exit: 2
  says:
  - did you mean `duplicate-key`?

- name: --interactive needs a terminal
  args: [migrate, --interactive]
  files:
    classes/a.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              engine: calico
  exit: 2
  says:
  - needs a terminal

- name: a conflict between read-only classes names the whole key
  files:
    classes/vendor/a.yml: |
      parameters:
        start here: [1]
    classes/vendor/b.yml: |
      parameters:
        start here: 1
    nodes/n.yml: |
      classes: [vendor.a, vendor.b]
  args: [check, --read-only, classes/vendor, --format, concise]
  exit: 1
  says: [start here]

- name: --fix removes one of two lines that have the same comment
  files:
    classes/a.yml: |
      parameters:
        x: 1  # why
        x: 1  # why
  args: [check, --fix]
  after:
    classes/a.yml: |
      parameters:
        x: 1  # why

- name: the clusters of a repo that is mounted as cluster are told apart
  files:
    overrides.yml: 'parameters: {}'
    green/init.yml: 'parameters: {}'
    blue/init.yml: |
      classes: [cluster.green, cluster.overrides]
      parameters:
        _param: {cluster_name: green}
        reclass:
          storage:
            node:
              web: {name: web, classes: ['cluster.${_param:cluster_name}']}
  args: [check, --mount, cluster]
  exit: [0, 1]
  findings: ['foreign-cluster-class blue/init.yml:1', 'foreign-cluster-name blue/init.yml:3']

- name: a number and its text are one key where reclass merges, so a scalar is lost
  files: &typed_twins
    classes/a.yml: |
      parameters:
        lost:
          80: a
          '80': b
        equal: {80: a, '80': a}
        joined: {80: [a], '80': [b]}
        kept:
        - {80: a, '80': b}
  args: [check]
  exit: 1
  findings: ['duplicate-key classes/a.yml:4']

- name: a number and its text stay two keys in reclass-rs
  files: *typed_twins
  args: [check, --dialect, reclass-rs]
  findings: []
