- name: a node whose environment holds an unresolved reference is reported beside a sound twin
  files:
    classes/base.yml: |
      parameters:
        port: 80
    nodes/a.yml: |
      classes: [base]
      environment: dev
    nodes/b.yml: |
      classes: [base]
      environment: ${stage}
  args: [check]
  exit: 1
  findings: [unresolved-reference nodes/b.yml]

- name: a check of the class that describes a derived node reports the faults of that node
  files:
    classes/master.yml: |
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web01
                domain: lab
                classes: [web]
    classes/web.yml: |
      parameters:
        port: ${_param:web_port}
  args: [check, classes/master.yml]
  exit: 1
  says: ['_param:web_port', web01.lab]

- name: a check of one node says what is out of sight for the node that queries it
  files:
    .gitignore: |
      classes/service/
    classes/publish.yml: |
      exports:
        address: 192.0.2.1
    nodes/web.yml: |
      classes:
      - publish
    nodes/edge.yml: |
      classes:
      - service.balancer
      parameters:
        peers: $[ exports:address ]
  args: [check, nodes/web.yml]
  says: ['Not seen: classes/service']

- name: a node that does not parse may query an export that the edit changes
  files:
    classes/publish.yml: |
      exports: {release: '${release}'}
    nodes/a.yml: |
      classes: [publish]
      parameters: {release: old}
    nodes/b.yml: |
      parameters: {all: '$[ exports:release ]'
  rule: [{set: release, value: new}]
  args: [migrate]
  exit: 1
  says: [nothing can be proven while nodes/b.yml does not parse]

- name: a check of one file reports a class move that also reaches files outside its views
  files:
    classes/old/a.yml: |
      parameters: {a: 1}
    classes/old/b.yml: |
      parameters: {b: 1}
    classes/web.yml: |
      classes: [old.a]
    nodes/other.yml: |
      classes: [old.a, old.b]
  rule: [{move-class: old.*, to: new.*}]
  args: [check, classes/web.yml]
  exit: 1
  says: ['the include of `old.a` becomes `new.a`']
  never_says: [not done]

- name: a class that does not parse and inherits the key does not hold back the other classes
  files:
    reclint.yml: |
      read-only: [classes/system]
    classes/system/ntp.yml: |
      parameters: {server: pool}
    classes/broken.yml: |
      classes:
      - system.ntp
      parameters:
      <<<<<<< HEAD
        port: 1
      =======
    classes/sound.yml: |
      classes:
      - system.ntp
  rule: [{move: server, to: source}]
  args: [migrate]
  exit: 1
  says: [this file is left alone]
  after:
    classes/sound.yml: |
      classes:
      - system.ntp
      parameters:
        source: pool

- name: a derived node that cannot be proven holds back only the edits of its own cluster
  files:
    classes/cluster/a/app.yml: |
      parameters: {x: 1}
    classes/cluster/a/infra/config.yml: |
      parameters:
        reclass: {storage: {node: {n1: {name: n1, classes: [cluster.a.app], params: {p: old}}}}}
    classes/cluster/b/app.yml: |
      parameters: {x: 1
    classes/cluster/b/infra/config.yml: |
      parameters:
        reclass: {storage: {node: {n1: {name: n1, classes: [cluster.b.app], params: {p: old}}}}}
  rule: [{set: 'reclass:storage:node:n1:params:p', value: new}]
  args: [migrate]
  exit: 1
  says: ['in derived node `n1.b.local`, nothing can be proven']
  after:
    classes/cluster/a/infra/config.yml: |
      parameters:
        reclass: {storage: {node: {n1: {name: n1, classes: [cluster.a.app], params: {p: new}}}}}
