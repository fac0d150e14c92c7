# Moves of a `_param` that a Salt master makes from `reclass:storage`. tests/cases/case.rs describes the fields.

- name: an entry moves with its parameter, and a second run changes nothing
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {ip: 0.0.0.0}
        bind: ${_param:ip}
  gets:
    web01.blue.local: {bind: 10.0.0.1, '_param:ip': 10.0.0.1, '_param:address': <unset>}
  never_says: [Warning]
  then: reclint mv _param:address _param:ip | grep -q 'Nothing to change'

- name: a dry run counts the master and its node
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:ip', --dry-run]
  says: [Would change 2 files (2 rewritten) and 2 nodes, web01.blue.local, cfg01.blue.local]

- name: an entry that nothing reads moves too
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters: {port: 80}
  args: [mv, '_param:address', '_param:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
  gets:
    web01.blue.local: {'_param:ip': 10.0.0.1, '_param:address': <unset>}

- name: entries of a repeat and of a class mapping move, with their comments
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web<<count>>
                classes: [cluster.blue.web]
                repeat:
                  count: 2
                  params:
                    # One for each round.
                    address: {value: 10.0.0.<<count>>, start: 5}
            class_mapping:
              common:
                expression: all
                node_param:
                  address: {value_template: <<node_control_ip>>}
              compute:
                expression: <<node_hostname>>__startswith__cmp
                node_class:
                  value_template: [cluster.<<node_cluster>>.web]
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web<<count>>
                classes: [cluster.blue.web]
                repeat:
                  count: 2
                  params:
                    # One for each round.
                    ip: {value: 10.0.0.<<count>>, start: 5}
            class_mapping:
              common:
                expression: all
                node_param:
                  ip: {value_template: <<node_control_ip>>}
              compute:
                expression: <<node_hostname>>__startswith__cmp
                node_class:
                  value_template: [cluster.<<node_cluster>>.web]
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
  gets:
    web2.blue.local: {bind: 10.0.0.6}
    cmp01.blue.local: {bind: 172.16.10.151}

- name: a reference to an entry follows, and so does one inside an entry
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: '${_param:address}'}
        _param: {address: 10.0.0.1}
        peer: ${reclass:storage:node:web01:params:address}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: '${_param:ip}'}
        _param: {ip: 10.0.0.1}
        peer: ${reclass:storage:node:web01:params:ip}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
  gets:
    web01.blue.local: {bind: 10.0.0.1, '_param:ip': 10.0.0.1, '_param:address': <unset>}

- name: a wildcard takes each entry that it matches
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {a_address: 1, b_address: 2, port: 3}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:a_address}
  args: [mv, '_param:*_address', '_param:$1_ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {a_ip: 1, b_ip: 2, port: 3}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:a_ip}

- name: a pattern that matches the entry itself too moves it once
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
  args: [mv, '**:address', '$1:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
  gets:
    web01.blue.local: {bind: 10.0.0.1, '_param:ip': 10.0.0.1, '_param:address': <unset>}

- name: a key inside an entry moves inside it
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {net: {address: 10.0.0.1, mtu: 1500}}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:net:address}
  args: [mv, '_param:net:address', '_param:net:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {net: {ip: 10.0.0.1, mtu: 1500}}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:net:ip}

- name: wrap and map convert a plain entry
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
              web02:
                name: web02
                classes: [cluster.blue.web]
                params: {address: none}
    classes/cluster/blue/web.yml: |
      parameters: {port: 80}
  rule:
  - {move: '_param:address', to: '_param:ip', wrap: list, map: {none: []}}
  args: [migrate]
  after: any
  gets:
    web01.blue.local: {'_param:ip': [10.0.0.1]}
    web02.blue.local: {'_param:ip': []}

- name: wrap is refused where the entry would have to replace a list
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
  rule:
  - {move: '_param:address', to: '_param:ip', wrap: list}
  args: [migrate]
  exit: 1
  says: ['the Salt master cannot write a `~`']

- name: wrap is refused for an entry that the master fills in
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web<<count>>
                classes: [cluster.blue.web]
                repeat:
                  count: 2
                  params:
                    # One for each round.
                    address: {value: 10.0.0.<<count>>, start: 5}
            class_mapping:
              common:
                expression: all
                node_param:
                  address: {value_template: <<node_control_ip>>}
              compute:
                expression: <<node_hostname>>__startswith__cmp
                node_class:
                  value_template: [cluster.<<node_cluster>>.web]
    classes/cluster/blue/web.yml: |
      parameters: {port: 80}
  rule:
  - {move: '_param:address', to: '_param:ip', wrap: list}
  args: [migrate]
  exit: 1
  says: [fills in its value only then]

- name: a destination outside the parameters is refused at the entry
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  args: [mv, '_param:address', 'net:ip']
  exit: 1
  says: [it depends on classes/cluster/blue/infra/config.yml:8]
  then: test "$(grep -c 'can only get another name under `_param`' "$OUT")" = 1

- name: a destination deeper in the parameters is refused at the entry
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:net:ip']
  exit: 1
  says: [it depends on classes/cluster/blue/infra/config.yml:8]
  then: test "$(grep -c 'can only get another name under `_param`' "$OUT")" = 1

- name: a destination inside the parameter itself is refused at the entry
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:address:v4']
  exit: 1
  says: [it depends on classes/cluster/blue/infra/config.yml:8]
  then: test "$(grep -c 'can only get another name under `_param`' "$OUT")" = 1

- name: mv calls it a collision if a class of the node has the new name
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {ip: 192.0.2.1}
  args: [mv, '_param:address', '_param:ip']
  exit: 1
  says: ['get `_param:ip` from classes/cluster/blue/web.yml:2 already']

- name: an entry of another kind that gives the new name is a collision
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web<<count>>
                classes: [cluster.blue.web]
                params: {ip: 192.0.2.1}
                repeat:
                  count: 2
                  params:
                    # One for each round.
                    address: {value: 10.0.0.<<count>>, start: 5}
            class_mapping:
              common:
                expression: all
                node_param:
                  address: {value_template: <<node_control_ip>>}
              compute:
                expression: <<node_hostname>>__startswith__cmp
                node_class:
                  value_template: [cluster.<<node_cluster>>.web]
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
  rule:
  - {move: '_param:address', to: '_param:ip'}
  args: [migrate]
  exit: 1
  says: ['from `reclass:storage:node:web:params:ip` already']

- name: entries that come through a reference are refused there
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: '${shared}'
        shared: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:ip']
  exit: 1
  says: [comes through this reference]

- name: when asks about the nodes of an entry
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
              db01:
                name: db01
                classes: [cluster.blue.db]
                params: {address: 10.0.0.2}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
        role: web
    classes/cluster/blue/db.yml: |
      parameters:
        bind: ${_param:address}
        role: db
  rule:
  - {move: '_param:address', to: '_param:ip', when: {role: web}}
  args: [migrate]
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
              db01:
                name: db01
                classes: [cluster.blue.db]
                params: {address: 10.0.0.2}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
        role: web
  gets:
    web01.blue.local: {bind: 10.0.0.1, '_param:ip': 10.0.0.1, '_param:address': <unset>}

- name: when asks about the classes of an entry if its nodes are out of sight
  files:
    cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [site.cluster.blue.web]
                params: {address: 10.0.0.1}
              db01:
                name: db01
                classes: [site.cluster.blue.db]
                params: {address: 10.0.0.2}
    cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
        role: web
    cluster/blue/db.yml: |
      parameters:
        bind: ${_param:address}
        role: db
  rule:
  - {move: '_param:address', to: '_param:ip', when: {role: web}}
  args: [migrate, --mount, site]
  after:
    cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [site.cluster.blue.web]
                params: {ip: 10.0.0.1}
              db01:
                name: db01
                classes: [site.cluster.blue.db]
                params: {address: 10.0.0.2}
    cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
        role: web

- name: paths take one cluster with its entries
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
    classes/cluster/red/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.red.web]
                params: {address: 10.0.0.1}
    classes/cluster/red/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  rule:
  - {move: '_param:address', to: '_param:ip', paths: 'classes/cluster/blue/**'}
  args: [migrate]
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {ip: 0.0.0.0}
        bind: ${_param:ip}

- name: a step that leaves out the entry of a derived node is refused
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  rule:
  - {move: '_param:address', to: '_param:ip', except: '**/config.yml'}
  args: [migrate]
  exit: 1
  says: [which the step leaves out]

- name: paths on the command line that leave out the entry hold its readers back
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  rule:
  - {move: '_param:address', to: '_param:ip'}
  args: [migrate, classes/cluster/blue/web.yml]
  exit: 1
  says: [it needs an edit in classes/cluster/blue/infra/config.yml too]

- name: a read-only entry is copied into the class that includes it
  files:
    .gitmodules: |
      [submodule "system"]
        path = classes/system
        url = ../system
    classes/system/storage.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/infra/config.yml: |
      classes: [system.storage]
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      classes: [system.storage]
      parameters:
        reclass:
          storage:
            node:
              web01:
                params:
                  ip: 10.0.0.1
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
  says: [inherited]
  gets:
    web01.blue.local: {bind: 10.0.0.1, '_param:ip': 10.0.0.1}
  then: reclint mv _param:address _param:ip | grep -q 'Nothing to change'

- name: a read-only entry that was overridden comes back at the old name, with a warning
  files:
    .gitmodules: |
      [submodule "system"]
        path = classes/system
        url = ../system
    classes/system/storage.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/infra/config.yml: |
      classes: [system.storage]
      parameters:
        reclass:
          storage:
            node:
              web01:
                params: {address: 10.0.0.9}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      classes: [system.storage]
      parameters:
        reclass:
          storage:
            node:
              web01:
                params: {ip: 10.0.0.9}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
  says: [comes back into force]
  gets:
    web01.blue.local: {bind: 10.0.0.9}
  then: reclint mv _param:address _param:ip | grep -q 'Nothing to change'

- name: a read-only entry that no writable file includes is refused
  files:
    .gitmodules: |
      [submodule "system"]
        path = classes/cluster/blue/infra
        url = ../system
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  args: [mv, '_param:address', '_param:ip']
  exit: 1
  says: ['no writable file includes it; `--writable GLOB`']
  never_says: [Warning]

- name: a read-only reader holds the entry back
  files:
    .gitmodules: |
      [submodule "system"]
        path = classes/system
        url = ../system
    classes/system/web.yml: |
      parameters:
        bind: ${_param:address}
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [system.web]
                params: {address: 10.0.0.1}
  args: [mv, '_param:address', '_param:ip']
  exit: 1
  says: [it depends on classes/system/web.yml:2]

- name: an entry moves together with the node file that was made from it
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
    nodes/cfg01.example.org.yml: |
      classes: [cluster.blue.infra.config]
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {address: 10.0.0.1}
  args: [mv, '_param:address', '_param:ip']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {ip: 10.0.0.1}
  never_says: [Warning]

- name: a step that leaves out the entry of a node file warns
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
    nodes/cfg01.example.org.yml: |
      classes: [cluster.blue.infra.config]
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {address: 10.0.0.1}
  rule:
  - {move: '_param:address', to: '_param:ip', except: '**/config.yml'}
  args: [migrate]
  after:
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {ip: 10.0.0.1}
  says: ['would still get the old name, from classes/cluster/blue/infra/config.yml:8']

- name: a node file that cannot move holds its entry back
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
    nodes/cfg01.example.org.yml: |
      classes: [cluster.blue.infra.config]
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {address: 10.0.0.1, ip: 192.0.2.1}
  rule:
  - {move: '_param:address', to: '_param:ip'}
  args: [migrate]
  exit: 1

- name: an entry moves with its readers where no node is derived
  files:
    storage.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [system.web]
                params: {address: 10.0.0.1}
    web.yml: |
      parameters:
        bind: ${_param:address}
  rule:
  - {move: '_param:address', to: '_param:ip'}
  args: [migrate, --mount, system]
  after:
    storage.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [system.web]
                params: {ip: 10.0.0.1}
    web.yml: |
      parameters:
        bind: ${_param:ip}

- name: an entry whose classes are unknown stays if any reader must
  files:
    storage.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: ['cluster.${_param:cluster_name}.web']
                params: {address: 10.0.0.1}
    web.yml: |
      parameters:
        bind: ${_param:address}
  rule:
  - {move: '_param:address', to: '_param:ip', except: web.yml}
  args: [migrate, --mount, system]
  exit: 1
  says: [the step leaves this file out]

- name: a rule may move the entry first and then the parameter
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  rule:
  - {move: 'reclass:storage:node:*:params:address', to: 'reclass:storage:node:$1:params:ip'}
  - {move: '_param:address', to: '_param:ip'}
  args: [migrate]
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {ip: 0.0.0.0}
        bind: ${_param:ip}
  gets:
    web01.blue.local: {bind: 10.0.0.1, '_param:ip': 10.0.0.1, '_param:address': <unset>}
  never_says: [Warning, no file in use]

- name: a rule may move the parameter first and then the entry
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  rule:
  - {move: '_param:address', to: '_param:ip'}
  - {move: 'reclass:storage:node:*:params:address', to: 'reclass:storage:node:$1:params:ip'}
  args: [migrate]
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {ip: 0.0.0.0}
        bind: ${_param:ip}
  gets:
    web01.blue.local: {bind: 10.0.0.1, '_param:ip': 10.0.0.1, '_param:address': <unset>}
  never_says: [Warning, no file in use]

- name: a rule may move the entry first where the node has a file
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
    nodes/cfg01.example.org.yml: |
      classes: [cluster.blue.infra.config]
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {address: 10.0.0.1}
  rule:
  - {move: 'reclass:storage:node:*:params:address', to: 'reclass:storage:node:$1:params:ip'}
  - {move: '_param:address', to: '_param:ip'}
  args: [migrate]
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {ip: 10.0.0.1}

- name: a rule may find the entry by a pattern of any depth
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  rule:
  - {move: '**:params:address', to: '$1:params:ip'}
  - {move: '_param:address', to: '_param:ip'}
  args: [migrate]
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {ip: 0.0.0.0}
        bind: ${_param:ip}
  gets:
    web01.blue.local: {bind: 10.0.0.1, '_param:ip': 10.0.0.1, '_param:address': <unset>}

- name: a rule may give each of the two steps its own files
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
    nodes/cfg01.example.org.yml: |
      classes: [cluster.blue.infra.config]
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {address: 10.0.0.1}
  rule:
  - {move: 'reclass:storage:node:*:params:address', to: 'reclass:storage:node:$1:params:ip'}
  - {move: '_param:address', to: '_param:ip', except: '**/config.yml'}
  args: [migrate]
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {ip: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:ip}
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {ip: 10.0.0.1}
  never_says: [Warning]

- name: a step for the entry is not made alone if the parameter cannot move
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
    classes/cluster/blue/web.yml: |
      parameters:
        bind: ${_param:address}
    nodes/cfg01.example.org.yml: |
      classes: [cluster.blue.infra.config]
    nodes/web01.example.org.yml: |
      classes: [cluster.blue.web]
      parameters:
        _param: {address: 10.0.0.1, ip: 192.0.2.1}
  rule:
  - {move: 'reclass:storage:node:*:params:address', to: 'reclass:storage:node:$1:params:ip'}
  - {move: '_param:address', to: '_param:ip'}
  args: [migrate]
  exit: 1

- name: a fact that the master is given moves with a warning if its classes give the same
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        suite: ${_param:linux_system_codename}
        _param: {linux_system_codename: xenial}
  args: [mv, '_param:linux_system_codename', '_param:codename']
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        suite: ${_param:codename}
        _param: {codename: xenial}
  says: [whatever bootstraps the master still gives the old name]
  then: reclint mv _param:linux_system_codename _param:codename | grep -q 'Nothing to change'

- name: a fact that the classes give another value is refused for that cause
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        suite: ${_param:linux_system_codename}
        _param: {linux_system_codename: bionic}
  args: [mv, '_param:linux_system_codename', '_param:codename']
  exit: 1
  says: [is given it from outside, whatever bootstraps the master still gives the old name]
  never_says: [xenial]

- name: a fact that only the bootstrap gives is refused for that cause
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        suite: ${_param:linux_system_codename}
  args: [mv, '_param:linux_system_codename', '_param:codename']
  exit: 1
  says: [is given it from outside, whatever bootstraps the master still gives the old name]
  never_says: [xenial]

- name: a fact that the master does not read moves for its nodes, with a warning
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {linux_system_codename: bionic}
    classes/cluster/blue/web.yml: |
      parameters:
        suite: ${_param:linux_system_codename}
  args: [mv, '_param:linux_system_codename', '_param:codename']
  after: any
  says: [whatever bootstraps the master still gives the old name]
  gets:
    web01.blue.local: {suite: bionic, '_param:codename': bionic}
  then: '! grep -r xenial classes'

- name: a cluster_param moves with its readers, and warns of the overrides of a deployed master
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
            class_mapping:
              proxy:
                expression: <<node_hostname>>__equals__prx01
                cluster_param:
                  vip: {value_template: <<node_control_ip>>}
    classes/cluster/blue/web.yml: |
      parameters:
        upstream: ${_param:vip}
  rule:
  - {move: '_param:vip', to: '_param:front'}
  args: [migrate]
  after:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes: [cluster.blue.web]
                params: {address: 10.0.0.1}
            class_mapping:
              proxy:
                expression: <<node_hostname>>__equals__prx01
                cluster_param:
                  front: {value_template: <<node_control_ip>>}
    classes/cluster/blue/web.yml: |
      parameters:
        upstream: ${_param:front}
  says: ['has already written the old name of `_param:vip` into its overrides']

- name: a repeat that puts the old name together holds the move back
  files:
    classes/cluster/blue/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web<<count>>
                classes: [cluster.blue.web]
                repeat:
                  count: 2
                  params:
                    address: {value: web<<count>>_address, interpolate: true}
    classes/cluster/blue/web.yml: |
      parameters:
        _param: {web1_address: 10.0.0.1}
  args: [mv, '_param:web1_address', '_param:web1_ip']
  exit: 1
  says: ['may still read `_param:web1_address`', 'config.yml:11']

- name: a class that a mapping lists under value is renamed there
  files:
    classes/web.yml: 'parameters: {x: 1}'
    nodes/cfg.yml: |
      parameters:
        reclass:
          storage:
            class_mapping:
              web:
                expression: <<node_hostname>>__startswith__web
                node_class:
                  value: [web]
  args: [mv, --class, web, www]
  after: any
  then: |
    test -f classes/www.yml
    grep -qF 'value: [www]' nodes/cfg.yml

- name: interpolate is on for any value that is true to Jinja
  files:
    classes/base.yml: 'parameters: {_param: {web1_address: 10.0.0.1}}'
    nodes/cfg.yml: |
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web<<count>>
                domain: lan
                classes: [base]
                repeat:
                  count: 1
                  params:
                    address: {value: web<<count>>_address, interpolate: 'true'}
  args: [get, '_param:address']
  says: [10.0.0.1]
