# Which nodes are derived, and from which master.

- name: a committed master gets the nodes that have no file, and keeps those that have one
  files: &committed_master
    nodes/cfg01.example.org.yml: |
      classes: [cluster.blue.infra.config]
    nodes/web01.example.org.yml: |
      parameters: {source: file}
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01: {name: web01, domain: example.org, classes: [cluster.blue.web]}
              web02: {name: web02, domain: example.org, classes: [cluster.blue.web]}
    classes/cluster/blue/web.yml: |
      parameters: {source: derived}
  args: [check]
  says: ['3 nodes', '1 of them derived']
  gets:
    web01.example.org: {source: file}
    web02.example.org: {source: derived}

- name: a bare render lists only the nodes with a file
  files: *committed_master
  args: [render]
  says: [web01.example.org]
  then: "! grep -q '^web02' \"$OUT\""

- name: no-derive does without those nodes, and says so
  files: *committed_master
  args: [check, --no-derive]
  says: ['2 nodes', 'Not seen: the nodes that `reclass:storage` describes']

- name: no-derive is a setting too
  files: *committed_master
  setup: "echo 'no-derive: true' > reclint.yml"
  args: [render, web02.example.org]
  exit: 2
  says: [node-not-found]

- name: a cluster without nodes gets a master although another cluster has one
  files: *committed_master
  setup: |
    cp -r classes/cluster/blue classes/cluster/green
    sed -i 's/blue/green/' classes/cluster/green/infra/config.yml
  args: [check]
  gets:
    web01.green.local: {source: derived}

- name: a derived master describes further nodes
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              edge: {name: edge, domain: example.org, classes: [cluster.blue.edge]}
    classes/cluster/blue/edge.yml: |
      parameters:
        reclass:
          storage:
            node:
              web: {name: web, domain: example.org, classes: [cluster.blue.web]}
    classes/cluster/blue/web.yml: |
      parameters: {port: 80}
  args: [check]
  gets:
    web.example.org: {port: 80}

- name: a query of a real node sees only the nodes with a file, as in reclass
  files:
    nodes/cfg01.yml: |
      classes: [cluster.blue.infra.config]
      exports: {role: master}
      parameters:
        roles: $[ exports:role ]
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass: {storage: {node: {web: {name: web, domain: local, classes: [cluster.blue.web]}}}}
    classes/cluster/blue/web.yml: |
      exports: {role: web}
  args: [check]
  gets:
    cfg01: {roles: {cfg01: master}}

- name: a fault of a node that a committed master describes is found
  files: *committed_master
  setup: "echo 'parameters: {source: \"${absent}\"}' > classes/cluster/blue/web.yml"
  args: [check]
  exit: 1
  findings: ['unresolved-reference classes/cluster/blue/web.yml:1']
  says: [web02.example.org]

- name: a missing class in an entry is found although its node has a file
  files: *committed_master
  setup: sed -i '/web01:/s/blue.web/blue.wbe/' classes/cluster/blue/infra/config.yml
  args: [check]
  exit: 1
  findings: ['class-not-found classes/cluster/blue/infra/config.yml:5']

- name: an entry that no layer names is reported with the one that it may be meant for
  files: *committed_master
  setup: "echo '        web2: {params: {port: 80}}' >> classes/cluster/blue/infra/config.yml"
  args: [check]
  findings: ['nameless-node classes/cluster/blue/infra/config.yml:7']
  says: ['add to `web02`']

- name: so it is beside absent formula classes
  files:
    .gitignore: classes/service
    classes/cluster/blue/infra/config.yml: |
      classes: [service.reclass.storage]
      parameters:
        reclass: {storage: {node: {web01: {params: {port: 80}}}}}
  args: [check]
  findings: ['nameless-node classes/cluster/blue/infra/config.yml:3']

- name: an absent submodule may give an entry its name
  files:
    .gitmodules: |
      [submodule "system"]
        path = classes/system
    classes/cluster/blue/infra/config.yml: |
      classes: [system.nodes]
      parameters:
        reclass: {storage: {node: {web01: {params: {port: 80}}}}}
  args: [check]
  findings: []

- name: masters past the limit on levels are named
  setup: |
    mkdir -p classes nodes && echo 'classes: [level1]' > nodes/top.yml
    for level in 1 2 3 4; do
      next=level$((level + 1))
      echo "parameters: {reclass: {storage: {node: {a: {name: $next, classes: [$next]}}}}}" > classes/level$level.yml
    done
    echo 'parameters: {}' > classes/level5.yml
  args: [check]
  says: ['Not seen: the nodes of masters past the limit of 3 levels, at classes/level4.yml']
