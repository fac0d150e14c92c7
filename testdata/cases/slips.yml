# misspelt-reference

- name: a misspelt reference is found in a bare repo of classes, once in a file
  args: [check, --mount, system]
  files:
    defaults.yml: |
      parameters:
        _param: {keystone_service_host: ctl}
    users.yml: |
      parameters:
        linux: {system: {user: {adobdin: {name: a, home: b}}}}
    web.yml: |
      parameters:
        a: ${_param:keystone_service_hsot}
        b: ${_param:keystone_service_hsot}
        c: ${linux:system:user:ardobdin:name}
        d: ${linux:system:user:ardobdin:home}
  findings:
  - misspelt-reference web.yml:2
  - misspelt-reference web.yml:4
  says:
  - 'did you mean `${_param:keystone_service_host}`?'
  - 'did you mean `${linux:system:user:adobdin:name}`?'

- name: a check of one file finds the meant name in a class that no view has
  args: [check, classes/web.yml]
  files:
    reclint.yml: |
      read-only: ['classes/system/**']
    classes/system/defaults.yml: |
      parameters:
        _param: {"db_password": x, db_hosts: y}
    classes/system/other.yml: |
      parameters:
        _param: {db_host: x}
    classes/web.yml: |
      parameters:
        a: ${_param:db_pasword}
        b: ${_param:db_host}
  findings:
  - misspelt-reference classes/web.yml:2

- name: a reference may be a slip for a name that many other files read
  args: [check, classes/web.yml]
  files:
    classes/a.yml: |
      parameters:
        a: ${_param:service_host}
    classes/b.yml: |
      parameters:
        b: ${_param:service_host}
    classes/c.yml: |
      parameters:
        c: ${_param:service_host}
    classes/web.yml: |
      parameters:
        web: ${_param:service_hsot}
  findings:
  - misspelt-reference classes/web.yml:2
  says:
  - '3 files read `_param:service_host`'

- name: a name that many files read is an input, and no slip
  args: [check]
  files:
    classes/a.yml: |
      parameters:
        a: ${_param:service_host}
    classes/b.yml: |
      parameters:
        b: ${_param:service_host}
    classes/c.yml: |
      parameters:
        c: ${_param:service_host}
    classes/web.yml: |
      parameters:
        _param: {service_hosts: x}
  findings: []

- name: these references are not misspelt
  args: [check, classes/web.yml]
  files:
    classes/defaults.yml: |
      parameters:
        _param: {node01_address: a, disk_mount: b, role_names: c, site_names: d, web_host: e}
        base:
          inner: ${elsewhere}
    classes/inner.yml: |
      parameters:
        base: {inner: {port: 1}}
    classes/master.yml: |
      parameters:
        reclass: {storage: {node: {web01: {params: {role_name: x}}}}}
    nodes/web01.yml: |
      parameters:
        _param: {site_name: x}
    classes/web.yml: |
      parameters:
        digits: ${_param:node02_address}
        other_word: ${_param:disk_count}
        stored: ${_param:role_name}
        from_node: ${_param:site_name}
        through_reference: ${base:inner:ports}
        _param:
          db_hosts:
          - ${_param:db_host}
  findings: []

- name: a file that does not parse may define the name
  args: [check, classes/web.yml]
  files:
    classes/broken.yml: |
      parameters:
        _param: {db_host: "x
    classes/web.yml: |
      parameters:
        _param: {db_hosts: x}
        a: ${_param:db_host}
        b: ${_param:db_hosts}
  findings: []

- name: a slip that breaks a node is only an unresolved reference
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        _param: {db_password: x, db_address: y}
        a: ${_param:db_pasword}
        b: ${_param:db_adress} ${_param:other}
    nodes/web01.yml: |
      classes: [web]
  exit: 1
  findings:
  - unresolved-reference classes/web.yml:3
  - unresolved-reference classes/web.yml:4
  - unresolved-reference classes/web.yml:4

- name: a malformed reference is not also misspelt
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        _param: {port: 1}
        a: ${param:port}
  exit: 1
  findings:
  - malformed-reference classes/web.yml:3

- name: a misspelt definition is not blamed on its reader
  args: [check]
  files:
    classes/db.yml: |
      parameters:
        _param: {db_pasword: x}
    classes/web.yml: |
      classes: [db]
      parameters:
        a: ${_param:db_password}
  findings:
  - misspelt-param classes/db.yml:2

- name: a misspelt definition is not blamed on its reader in a check of that file
  args: [check, classes/web.yml]
  files:
    classes/db.yml: |
      parameters:
        _param: {db_pasword: x}
    classes/web.yml: |
      classes: [db]
      parameters:
        a: ${_param:db_password}
  findings: []

# malformed-reference

- name: a colon too many, or both marks lost, make a malformed reference
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        users: {alice: 1}
        a: ${users:alice:}
        b: http://mirror/{_param:version/key
        shell: ${NAME::3}
  exit: 1
  findings:
  - malformed-reference classes/web.yml:3
  - malformed-reference classes/web.yml:4
  says:
  - 'did you mean `${users:alice}`?'

- name: a malformed reference is found with an escape in its mark
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        _param: {address: here}
        bind: "\x24_param:address"
  exit: 1
  findings:
  - malformed-reference classes/web.yml:3

- name: a malformed reference is found with spaces in its braces
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        _param:
          address: here
        bind: { _param:address }
  exit: 1
  findings:
  - malformed-reference classes/web.yml:4

# misplaced-key

- name: a block lacks a level
  args: [check]
  files:
    classes/db.yml: |
      parameters:
        linux: {network: {host: {db: {address: a, names: [b]}}}, system: {name: db}}
    classes/dns.yml: |
      parameters:
        linux: {network: {host: {dns: {address: a, names: [b]}}}, system: {name: dns}}
    classes/web.yml: |
      parameters:
        linux:
          host: {web: {address: a, names: [b]}}
  findings:
  - misplaced-key classes/web.yml:3
  says:
  - 'move it to `linux:network:host`'
  - 'classes/db.yml'

- name: a block is indented too far, in a check of that file
  args: [check, classes/web.yml]
  files:
    classes/db.yml: |
      parameters:
        linux: {network: {host: {db: {address: a, names: [b]}}}, system: {name: db}}
    classes/dns.yml: |
      parameters:
        linux: {network: {host: {dns: {address: a, names: [b]}}}, system: {name: dns}}
    classes/web.yml: |
      parameters:
        linux:
          system:
            network: {host: {web: {address: a, names: [b]}}}
  findings:
  - misplaced-key classes/web.yml:4
  says:
  - 'move it to `linux:network`'

- name: a formula is nested in itself
  args: [check]
  files:
    classes/db.yml: |
      parameters:
        linux: {network: {host: {db: {address: a, names: [b]}}}, system: {name: db}}
    classes/dns.yml: |
      parameters:
        linux: {network: {host: {dns: {address: a, names: [b]}}}, system: {name: dns}}
    classes/web.yml: |
      parameters:
        linux:
          linux:
            network: {host: {web: {address: a, names: [b]}}}
  findings:
  - misplaced-key classes/web.yml:3
  says:
  - 'move its keys to `linux`'

- name: a formula is indented into _param
  args: [check]
  files:
    classes/db.yml: |
      parameters:
        linux: {network: {host: {db: {address: a, names: [b]}}}, system: {name: db}}
    classes/dns.yml: |
      parameters:
        linux: {network: {host: {dns: {address: a, names: [b]}}}, system: {name: dns}}
    classes/web.yml: |
      parameters:
        _param:
          linux: {system: {name: web}}
  findings:
  - misplaced-key classes/web.yml:3
  says:
  - 'move it to `linux`'

- name: stored nodes that lack `node` are one finding, by read-only classes that no view has
  args: [check]
  files:
    reclint.yml: |
      read-only: ['classes/system/**']
    classes/system/db.yml: |
      parameters:
        reclass: {storage: {node: {db01: {name: db01, domain: local, classes: []}}}}
    classes/system/dns.yml: |
      parameters:
        reclass: {storage: {node: {dns01: {name: dns01, domain: local, classes: []}}}}
    classes/web.yml: |
      parameters:
        reclass:
          storage:
            web01: {name: web01, domain: local, classes: []}
            web02: {name: web02, domain: local, classes: []}
  findings:
  - misplaced-key classes/web.yml:4
  says:
  - 'move it to `reclass:storage:node:web01`'

- name: entries that have lost the line above them belong to another map
  args: [check, classes/web.yml]
  files:
    classes/jobs.yml: |
      parameters:
        ci:
          job:
            a: {script: a, branch: b, timeout: 1}
            b: {script: a, branch: b, timeout: 1}
            c: {script: a, branch: b, timeout: 1}
            d: {script: a, branch: b, timeout: 1}
            e: {script: a, branch: b, timeout: 1}
            f: {script: a, branch: b, timeout: 1}
            g: {script: a, branch: b, timeout: 1}
            h: {script: a, branch: b, timeout: 1}
            i: {script: a, branch: b, timeout: 1}
            j: {script: a, branch: b, timeout: 1}
    classes/db.yml: |
      parameters:
        ci: {view: {db: {regex: a}}}
    classes/dns.yml: |
      parameters:
        ci: {view: {dns: {regex: a}}}
    classes/ntp.yml: |
      parameters:
        ci: {view: {ntp: {regex: a}}}
    classes/web.yml: |
      parameters:
        ci:
          view:
            web: {regex: a}
            deploy: {script: a, branch: b, timeout: 1}
  findings:
  - misplaced-key classes/web.yml:5
  says:
  - 'move it to `ci:job:deploy`'

- name: these blocks are not misplaced
  args: [check]
  files:
    classes/db.yml: |
      parameters:
        linux: {network: {host: {db: {address: a, names: [b]}}}, system: {name: db}}
    classes/dns.yml: |
      parameters:
        linux: {network: {host: {dns: {address: a, names: [b]}}}, system: {name: dns}}
    classes/other-keys.yml: |
      parameters:
        linux: {system: {network: {backend: a}}}
    classes/read.yml: |
      parameters:
        network: {host: {web: {address: a, names: [b]}}}
    classes/reader.yml: |
      parameters:
        hosts: ${network:host}
    classes/one-example.yml: |
      parameters:
        nova: {compute: {cache: {engine: a}}}
    classes/one-other.yml: |
      parameters:
        nova: {cache: {engine: a}}
    classes/ports.yml: |
      parameters:
        app: {database: {a: {host: a, port: 1}, b: {host: b, port: 2}}, bind: {host: c, port: 3}}
  findings: []

# misspelt-key

- name: a key is a slip for one at its place, or in the entries beside its own
  args: [check, classes/web.yml]
  files:
    classes/app.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {app: {shell: a, groups: []}, app_admin: {shell: a, groups: []}}
    classes/db.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {db: {shell: a, groups: []}, db_admin: {shell: a, groups: []}}
    classes/dns.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {dns: {shell: a, groups: []}, dns_admin: {shell: a, groups: []}}
    classes/web.yml: |
      parameters:
        ntp: {enbled: false}
        users: {web: {shel: a}}
  findings:
  - misspelt-key classes/web.yml:2
  - misspelt-key classes/web.yml:3
  says:
  - 'did you mean `enabled`?'
  - 'did you mean `shell`?'

- name: misspelt-key runs without the lints that share its tree
  args: [check, --ignore, misspelt-reference]
  files:
    classes/app.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {app: {shell: a, groups: []}, app_admin: {shell: a, groups: []}}
    classes/db.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {db: {shell: a, groups: []}, db_admin: {shell: a, groups: []}}
    classes/dns.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {dns: {shell: a, groups: []}, dns_admin: {shell: a, groups: []}}
    classes/web.yml: |
      parameters:
        ntp: {enbled: false}
        a: ${ntp:servrs}
  findings:
  - misspelt-key classes/web.yml:2

- name: these keys are not misspelt
  args: [check]
  files:
    classes/app.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {app: {shell: a, groups: []}, app_admin: {shell: a, groups: []}}
    classes/db.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {db: {shell: a, groups: []}, db_admin: {shell: a, groups: []}}
    classes/dns.yml: |
      parameters:
        ntp: {enabled: true, mode: a, servers: [a]}
        users: {dns: {shell: a, groups: []}, dns_admin: {shell: a, groups: []}}
    classes/other-word.yml: |
      parameters:
        ntp: {node: a}
    classes/both.yml: |
      parameters:
        ntp: {enable: a, enabled: true}
    classes/singular.yml: |
      parameters:
        users: {web: {group: a}}
    classes/read.yml: |
      parameters:
        ntp: {server: a}
        first: ${ntp:server}
  findings: []

# copied-number

- name: a number is pasted in a reference, a word, a key and a list item
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        _param:
          db_node01_address: ${_param:control_node01_address}
          db_node02_address: ${_param:control_node02_address}
          db_node03_address: ${_param:control_node02_address}
        hosts:
          ctl01: {match: name_is_ctl03}
          ctl02: {match: name_is_ctl02}
          ctl03: {match: name_is_ctl03}
        mapping:
          mon01: {sets: {mon01_address: a}}
          mon02: {sets: {mon02_address: a}}
          mon03: {sets: {mon01_address: a}}
        servers:
        - {name: web01, host: "${_param:web01_address}"}
        - {name: web02, host: "${_param:web01_address}"}
        - {name: web03, host: "${_param:web03_address}"}
  findings:
  - copied-number classes/web.yml:5
  - copied-number classes/web.yml:7
  - copied-number classes/web.yml:13
  - copied-number classes/web.yml:16
  says:
  - 'a value of `db_node03_address` has the number of `db_node02_address`'
  never_says:
  - 'name_is'

- name: an item is repeated in a list that counts up
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        members:
        - host: ${_param:node01_address}
        - host: ${_param:node02_address}
        - host: ${_param:node02_address}
        names: [ctl01, ctl01, ctl03]
  findings:
  - copied-number classes/web.yml:5
  - copied-number classes/web.yml:6

- name: these numbers are not pasted
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        two_ports:
        - {host: db01, port: 1}
        - {host: db02, port: 1}
        - {host: db02, port: 2}
        one_master:
          db01: {master: db01}
          db02: {master: db01}
          db03: {master: db01}
        peers:
          db01: {peers: [db01, db02, db03]}
          db02: {peers: [db01, db02, db03]}
          db03: {peers: [db01, db02, db03]}
        shifted:
          db01: {provider: kvm02}
          db02: {provider: kvm03}
          db03: {provider: kvm04}
        no_sibling:
          db01: {provider: kvm01}
          db02: {provider: kvm02}
          db03: {provider: kvm07}
        addresses:
          db01: 10.0.0.1
          db02: 10.0.0.2
          db03: 10.0.0.2
        only_two:
          db01: kvm01
          db02: kvm01
  findings: []

# stray-quote and folded-list

- name: a stray quote ends a value or a key
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        password: hunter2"
        repos:
          mk/pipelines": 1
        name: web'
        command: echo "a"
        rack: a width of 19"
        text: it is the users'
        quoted: 'a"'
        'key"': 1
  findings:
  - stray-quote classes/web.yml:2
  - stray-quote classes/web.yml:4
  - stray-quote classes/web.yml:5
  never_says:
  - 'hunter2'

- name: list items are folded into a string
  args: [check]
  files:
    classes/web.yml: |
      parameters:
        lost_dash:
            curl
          - git
        too_deep:
        - curl
          - git
        range: a - b
        block: |
          text
          - item
        prose: one
          two
  findings:
  - folded-list classes/web.yml:4
  - folded-list classes/web.yml:7

- name: they are also with carriage returns as line ends
  args: [check]
  files:
    classes/web.yml: "parameters:\r  packages:\r  - curl\r    - git\r"
  findings:
  - folded-list classes/web.yml:4

# foreign-cluster-name

- name: a cluster name must be that of its folder if classes are named by it
  args: [check]
  files:
    classes/system/nodes.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                classes:
                - cluster.${_param:cluster_name}
    classes/cluster/blue/init.yml: |
      classes: [system.nodes]
      parameters:
        _param: {cluster_name: green}
    classes/cluster/common/init.yml: |
      parameters:
        _param: {cluster_name: unset}
    classes/cluster/green/init.yml: |
      classes: [system.nodes, cluster.common]
      parameters:
        _param: {cluster_name: green}
    classes/cluster/red/init.yml: |
      parameters:
        _param: {cluster_name: Production}
  findings:
  - foreign-cluster-name classes/cluster/blue/init.yml:3
  says:
  - 'did you mean `blue`?'

- name: misspelt-key sees a key before a tab in a file that it has not parsed
  args: [check, classes/web.yml]
  files:
    classes/app.yml: 'parameters: {ntp: {enabled: true}}'
    classes/db.yml: 'parameters: {ntp: {enabled: true}}'
    classes/dns.yml: 'parameters: {ntp: {enabled: true}}'
    classes/web.yml: 'parameters: {ntp: {enbled: true}}'
    classes/other.yml: "parameters:\n  ntp:\n    enbled\t: true\n"
    nodes/n.yml: 'classes: [web]'
  findings: []

- name: with --since, a misplaced key is new if the old commit took it for a misspelt one
  files:
    nodes/n.yml: |
      classes: [a, b, c, d, e, f, w]
    classes/w.yml: |
      parameters:
        linux:
          interface: {server: w}
  setup: |
    for name in a b c; do echo 'parameters: {linux: {network: {interface: {server: x}}}}' > classes/$name.yml; done
    for name in d e f; do echo 'parameters: {linux: {interfaces: {server: x}}}' > classes/$name.yml; done
    git init -q . && git add -A && git -c user.name=a -c user.email=a@example.org commit -qm start
    for name in d e f; do echo 'parameters: {linux: {ports: {server: x}}}' > classes/$name.yml; done
  args: [check, --since, HEAD]
  says: ['misplaced-key', 'classes/w.yml']

- name: a dash at the margin is folded into a string in brackets
  files:
    classes/a.yml: |
      parameters:
        k: [a
      - b]
  args: [check]
  says: [folded-list]
