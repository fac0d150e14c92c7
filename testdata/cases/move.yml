- name: a block merges into a map, with its comments
  args: [mv, old, new]
  files:
    classes/a.yml: |
      parameters:
        # about old
        old:  # beside
          # about x
          x: 1
          text: |
            line
              deeper
        keep: 1
        new:
            z: 2
  after:
    classes/a.yml: |
      parameters:
        keep: 1
        # about old
        # beside
        new:
            # about x
            x: 1
            text: |
              line
                deeper
            z: 2

- name: references follow, in text, nested, in exports and in class names
  args: [mv, 'p:role', 'p:job']
  files:
    classes/a.yml: |
      parameters:
        p:
          role: web
          roles: 1
        web: {x: 1}
        all: "${p:role}-${p:roles} ${${p:role}:x}"
        literal: \${p:role}
      exports:
        e: ${p:role}
    classes/web.yml: |
      {}
    nodes/n.yml: |
      classes: [a, "${p:role}"]
  after:
    classes/a.yml: |
      parameters:
        p:
          job: web
          roles: 1
        web: {x: 1}
        all: "${p:job}-${p:roles} ${${p:job}:x}"
        literal: \${p:role}
      exports:
        e: ${p:job}
    nodes/n.yml: |
      classes: [a, "${p:job}"]

- name: a reference whose path is folded over two lines follows
  args: [mv, 'a b:old', 'a b:new']
  files:
    classes/a.yml: |
      parameters:
        a b:
          old: 1
    classes/b.yml: |
      classes: [a]
      parameters:
        b: ${a
          b:old}
    nodes/n.yml: |
      classes: [b]
  after: any
  gets:
    n: {b: 1, 'a b:new': 1}

- name: a reference with a doubled quote in its path follows
  args: [mv, "it's:old", "it's:new"]
  files:
    classes/a.yml: |
      parameters:
        it's:
          old: 1
    classes/b.yml: |
      classes: [a]
      parameters:
        b: '${it''s:old}'
    nodes/n.yml: |
      classes: [b]
  after: any
  gets:
    n: {b: 1, "it's:new": 1}

- name: a reference that is spelled with an escape follows
  args: [mv, 'a:old', 'a:new']
  files:
    classes/a.yml: |
      parameters:
        a:
          old: 1
    classes/b.yml: |
      classes: [a]
      parameters:
        b: "${a:ol\x64}"
  after:
    classes/a.yml: |
      parameters:
        a:
          new: 1
    classes/b.yml: |
      classes: [a]
      parameters:
        b: "${a:new}"

- name: a collision in another file is left to a person
  args: [mv, x, y]
  files:
    classes/a.yml: |
      parameters:
        y: 1
    classes/b.yml: |
      classes:
      - a
      parameters:
        x: 2
  exit: 1
  says:
  - classes/a.yml:2

- name: a reader in a read-only class blocks the move
  args: [mv, x, y]
  files:
    .gitignore: |
      classes/vendor/
    classes/vendor/r.yml: |
      parameters:
        z: ${x}
    classes/a.yml: |
      classes:
      - vendor.r
      parameters:
        x: 2
  exit: 1
  says:
  - classes/vendor/r.yml:2
  - git-ignored

- name: a computed reference is caught by the proof
  args: [mv, x1, y]
  files:
    classes/a.yml: |
      parameters:
        n: 1
        x1: 2
        z: ${x${n}}
  exit: 1
  says:
  - would fail

- name: an inherited block is copied, and an inherited list comes first
  args: [mv, old, new]
  files:
    .gitignore: |
      classes/vendor/
    classes/vendor/r.yml: |
      parameters:
        old:
          mode: 0644
          l: [a]
    classes/a.yml: |
      classes:
      - vendor.r
      parameters:
        old:
          l:
          - b
  after:
    classes/a.yml: |
      classes:
      - vendor.r
      parameters:
        new:
          mode: 0644
          l:
          - a
          - b

- name: an equal key goes and leaves its comment
  args: [mv, x, y]
  files:
    classes/a.yml: |
      parameters:
        x: 1  # why
        y: 1
  after:
    classes/a.yml: |
      parameters:
        # why
        y: 1

- name: a dead copy does not come back
  args: [mv, x, y]
  files:
    classes/a.yml: |
      parameters:
        x: 1
        z: 0
        x: 2
  after:
    classes/a.yml: |
      parameters:
        z: 0
        y: 2

- name: an emptied parent that shadows or replaces stays
  args: [mv, 'm:x', y]
  files:
    classes/a.yml: |
      parameters:
        m: {k: 1}
        m:
          x: 2
    classes/b.yml: |
      parameters:
        ~m:
          x: 2
  after:
    classes/a.yml: |
      parameters:
        y: 2
        m: {k: 1}
        m: {}
    classes/b.yml: |
      parameters:
        y: 2
        ~m: {}

- name: a key moves into a child of its own
  args: [mv, image, 'image:name']
  files:
    classes/a.yml: |
      parameters:
        image: x
        use: ${image}
  after:
    classes/a.yml: |
      parameters:
        image:
          name: x
        use: ${image:name}

- name: a block moves up into its parent
  args: [mv, 'a:b', a]
  files:
    classes/a.yml: |
      parameters:
        a:
          k: 1
          b:
            x: 2
  after:
    classes/a.yml: |
      parameters:
        a:
          x: 2
          k: 1

- name: wildcards and selectors
  args: [migrate]
  rule:
  - {move: '**:host_*', to: '$1:hosts:$2'}
  - {move: 'jobs:[name=b]:n', to: 'jobs:[name=b]:count'}
  files:
    classes/a.yml: |
      parameters:
        d:
          host_x: 1
          k: 1
        jobs:
        - {name: a, n: 1}
        - {name: b, n: 2}
  after:
    classes/a.yml: |
      parameters:
        d:
          k: 1
          hosts:
            x: 1
        jobs:
        - {name: a, n: 1}
        - {name: b, count: 2}

- name: a block scalar at the end keeps its value
  args: [migrate]
  rule:
  - {add: 'm:k', value: 1}
  files:
    classes/a.yml: |-
      parameters:
        t: |
          x
  after:
    classes/a.yml: |-
      parameters:
        t: |-
          x
        m:
          k: 1

- name: a misspelt key is an error
  args: [mv, '_param:adress', '_param:ip']
  files:
    classes/a.yml: |
      parameters:
        _param: {address: 1}
  exit: 2
  says:
  - did you mean `_param:address`?

- name: a key that a reference supplies needs a person
  args: [migrate]
  files:
    classes/a.yml: |
      parameters:
        net: {engine: calico}
        kubernetes:
          pool:
            network: ${net}
  exit: 1
  says:
  - comes through this reference

- name: a path does not edit what it shares with others
  args: [migrate, classes/site]
  files:
    classes/base.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              engine: calico
    classes/site/a.yml: |
      classes:
      - base
      parameters:
        kubernetes:
          pool:
            network:
              engine: flannel
  exit: 1
  says:
  - classes/base.yml

- name: a broken file blocks what it includes
  args: [migrate]
  files:
    classes/base.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              engine: calico
    classes/b.yml: |
      classes:
      - base
      parameters: [
  exit: 1
  says:
  - classes/b.yml does not parse

- name: spread keeps comments and switches an inherited plugin on
  args: [migrate, --rule, k8s-network-enabled]
  files:
    .gitignore: |
      classes/vendor/
    classes/vendor/r.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              engine: calico
    classes/a.yml: |
      classes:
      - vendor.r
      parameters:
        kubernetes:
          pool:
            network:
              mtu: 1
    classes/b.yml: |
      classes:
      - a
      parameters:
        kubernetes:
          pool:
            network:
              # head
              engine: flannel  # why
  after:
    classes/a.yml: |
      classes:
      - vendor.r
      parameters:
        kubernetes:
          pool:
            network:
              calico:
                enabled: true
              mtu: 1
    classes/b.yml: |
      classes:
      - a
      parameters:
        kubernetes:
          pool:
            network:
              # head
              # why
              flannel:
                enabled: true
              calico:
                enabled: false

- name: a rule that cannot be finished is not begun
  args: [migrate, --rule, k8s-network-enabled]
  files:
    classes/a.yml: |
      parameters:
        kubernetes:
          pool:
            network:
              engine: ${e}
  exit: 1
  says:
  - could not be finished

- name: a later step waits for one that was skipped
  args: [migrate]
  rule:
  - {move: x, to: y}
  - {remove: x}
  files:
    classes/a.yml: |
      parameters:
        x: 1
        y: 2
  exit: 1
  says:
  - something else

- name: the inherited value that the architecture page follows
  files:
    reclint.yml: |
      read-only: [classes/system]
    classes/system/ntp.yml: |
      parameters:
        ntp: {server: pool}
    classes/cluster/infra.yml: |
      classes: [system.ntp]
    nodes/web.yml: |
      classes: [cluster.infra]
    nodes/db.yml: |
      classes: [cluster.infra]
      parameters:
        ntp: {server: local}
  rule: [{move: 'ntp:server', to: 'ntp:servers', wrap: list}]
  args: [migrate]
  says: ['`server: pool` comes back into force in place of `local`']
  after:
    classes/cluster/infra.yml: |
      classes: [system.ntp]
      parameters:
        ntp:
          servers:
          - pool
    nodes/db.yml: |
      classes: [cluster.infra]
      parameters:
        ntp: {~servers: [local]}
