# The step `hoist`, and the fixes that remove a key. tests/cases/case.rs describes the fields.

- name: the commonest value goes into a new class, which the files include in its place
  files: &copies
    classes/base.yml: |
      parameters: {name: x}
    classes/a.yml: |
      classes:
      - base
      parameters:
        _param:
          zone: 'UTC'
    classes/b.yml: |
      # The class b.
      parameters:
        _param:
          zone: UTC
          other: 1
    classes/c.yml: |
      parameters: {_param: {zone: CET}}
    nodes/a.yml: |
      classes: [a]
    nodes/b.yml: |
      classes: [b]
    nodes/c.yml: |
      classes: [c]
    nodes/none.yml: |
      classes: [base]
  args: [hoist, '_param:zone', --to, site.defaults]
  after:
    classes/site/defaults.yml: |
      parameters:
        _param:
          zone: 'UTC'
    classes/a.yml: |
      classes:
      - site.defaults
      - base
    classes/b.yml: |
      # The class b.
      classes:
      - site.defaults
      parameters:
        _param:
          other: 1
  says: [No node gets anything different, classes/site/defaults.yml (new)]
  never_says: [No node covers, second run]
  then: |
    reclint hoist _param:zone --to site.defaults | grep 'Nothing to change' && ! test -x classes/site/defaults.yml

- name: a dry run makes no class, and its patch does
  files: *copies
  setup: git init -q .
  args: [hoist, '_param:zone', --to, defaults, --dry-run, --format, diff]
  then: git apply "$OUT" && grep UTC classes/defaults.yml && reclint check

- name: check reports a hoist to a new class at the copies
  files: *copies
  rule:
  - {hoist: '_param:zone', to: defaults}
  args: [check]
  exit: 1
  findings: [case classes/a.yml:5, case classes/b.yml:4]

- name: value chooses another than the commonest
  files: *copies
  rule:
  - {hoist: '_param:zone', to: defaults, value: CET, comment: For Europe}
  args: [migrate]
  after: any
  then: grep -A1 'For Europe' classes/defaults.yml | grep CET && grep UTC classes/a.yml

- name: a node that would gain the key blocks, and the flag is named
  files: *copies
  args: [hoist, '_param:zone', --to, base]
  exit: 1
  says: ['node `none` includes that class', --accept-changes]

- name: with the flag, that node gains it
  files: *copies
  args: [hoist, '_param:zone', --to, base, --accept-changes]
  after: any
  gets:
    none: {'_param:zone': UTC}
    b: {'_param:zone': UTC}
    c: {'_param:zone': CET}

- name: a class that every node has first needs no further include
  files:
    classes/common.yml: |
      parameters: {name: x}
    classes/a.yml: |
      parameters: {zone: UTC, a: 1}
    classes/b.yml: |
      parameters: {zone: UTC, b: 1}
    classes/c.yml: |
      parameters: {zone: CET}
    nodes/a.yml: |
      classes: [common, a]
    nodes/b.yml: |
      classes: [common, c, b]
  args: [hoist, zone, --to, common]
  after:
    classes/common.yml: |
      parameters: {zone: UTC, name: x}
    classes/a.yml: |
      parameters: {a: 1}
  says: ['`zone` stays at classes/b.yml:1']

- name: the class comes after an include that the copy has overridden
  files:
    reclint.yml: |
      read-only: [classes/system]
    classes/system/time.yml: |
      parameters: {zone: GMT}
    nodes/a.yml: |
      classes: [system.time]
      parameters: {zone: UTC}
  args: [hoist, zone, --to, defaults]
  after:
    classes/defaults.yml: |
      parameters:
        zone: UTC
    nodes/a.yml: |
      classes: [system.time, defaults]

- name: a list that a node has twice stays twice
  files:
    classes/a.yml: |
      parameters: {list: [x]}
    classes/b.yml: |
      parameters: {list: [x]}
    nodes/n.yml: |
      classes: [a, b]
  args: [hoist, list, --to, defaults]
  after: any
  gets:
    n: {list: [x, x]}

- name: a class with other content is not included anew
  files: &library
    classes/defaults.yml: |
      parameters: {_param: {other: 1}}
    classes/a.yml: |
      parameters: {_param: {zone: UTC}, zone: '${_param:zone}'}
  args: [hoist, '_param:zone', --to, defaults]
  exit: 1
  says: [--accept-changes]

- name: with the flag, classes that no node includes count on their users to include it
  files: *library
  args: [hoist, '_param:zone', --to, defaults, --accept-changes]
  after:
    classes/defaults.yml: |
      parameters: {_param: {zone: UTC, other: 1}}
    classes/a.yml: |
      parameters: {zone: '${_param:zone}'}
  says: [are now open]

- name: no class is made in a read-only folder
  files: *copies
  args: [hoist, '_param:zone', --to, system.defaults, --read-only, classes/system]
  exit: 1
  says: [cannot be made]

- name: a class name cannot lead out of the model
  files: *copies
  args: [hoist, '_param:zone', --to, ../../defaults]
  exit: 2
  says: [must be the name of one class]

- name: a hoist of a misspelt key makes no class
  files: *copies
  args: [hoist, '_param:zonee', --to, defaults]
  says: ['did you mean `_param:zone`?']

- name: fix removes redundant overrides, but for those with a comment beside them
  files: &redundant
    classes/base.yml: |
      parameters:
        _param: {port: 80, host: h}
        url: ${_param:host}:${_param:port}
        log: {level: 1}
    classes/web.yml: |
      parameters:
        _param:
          # Addresses
          port: 80
          host: h  # pinned
          spare: ${_param:only_spare}
          only_spare: 1
        log:
          level: 1
    nodes/n.yml: |
      classes: [base, web]
  args: [check, --fix, --select, redundant-override]
  after:
    classes/web.yml: |
      parameters:
        _param:
          # Addresses

          host: h  # pinned
          spare: ${_param:only_spare}
          only_spare: 1
  says: ['Fixed: 2 findings', it has a comment]

- name: fix removes unused params, and then those that only they have read
  files: *redundant
  args: [check, --fix, --select, unused-param]
  after: any
  gets:
    n: {_param: {port: 80, host: h}, url: 'h:80'}
  says: ['Fixed: 2 findings']

- name: a lint that is only given a severity removes nothing, and names the command
  files: *redundant
  setup: |
    printf 'severity: {unused-param: warning}\n' > reclint.yml
  args: [check, --fix]
  says: [reclint check --fix --select unused-param]

- name: a reference to a list that is given twice is not removed
  files:
    classes/a.yml: |
      parameters: {source: [x], list: '${source}'}
    nodes/n.yml: |
      classes: [a]
      parameters: {list: '${source}'}
  args: [check, --fix, --select, redundant-override]
  says: [a second time]

- name: a parameter that a reference to its parent reads is not lost
  files:
    nodes/n.yml: |
      classes: [a]
    classes/a.yml: |
      parameters:
        _param: {spare: 1}
        all: ${_param}
  args: [check, --fix, --select, unused-param]

- name: it says so if no copy has the value of the class
  files:
    classes/s.yml: 'parameters: {port: 80}'
    nodes/a.yml: '{classes: [s], parameters: {port: 81}}'
  args: [hoist, port, --to, s]
  says: [Nothing to change, 'no file that may be edited has a copy']

- name: the order of its keys makes no other map
  files:
    classes/s.yml: '{}'
    nodes/a.yml: 'parameters: {m: {z: 1}}'
    nodes/b.yml: '{classes: [s], parameters: {m: {x: 1, y: 2}}}'
    nodes/c.yml: '{classes: [s], parameters: {m: {y: 2, x: 1}}}'
  args: [hoist, m, --to, s, --dry-run]
  says: [Would change 3 files, 'x: 1']
  never_says: [nodes/a.yml]

- name: a comment that goes is named, and a copy with a tag and an anchor stays
  files:
    classes/s.yml: 'parameters: {zone: UTC}'
    nodes/a.yml: |
      classes: [s]
      parameters:
        # The audit asks for it.
        zone: UTC
        name: a
    nodes/b.yml: '{classes: [s], parameters: {zone: !!str &z UTC, log: *z}}'
  args: [hoist, zone, --to, s]
  after:
    nodes/a.yml: |
      classes: [s]
      parameters:
        name: a
  says: ['a comment goes with the copy at nodes/a.yml:4', 'nodes/b.yml:1: the copy is shared through an anchor']

- name: a number sign in a string is no comment that keeps an unused parameter
  files:
    classes/c.yml: '{}'
    nodes/a.yml: |
      parameters:
        _param:
          colors: ["#fff"]
        name: a
  args: [check, --fix, --select, unused-param]
  after:
    nodes/a.yml: |
      parameters:
        name: a

- name: the class comes after an absent one, which the copy may have overridden
  files:
    .gitignore: classes/service/
    classes/c.yml: '{classes: [service.x], parameters: {k: 1, c: 1}}'
    classes/e.yml: '{classes: [c, service.y], parameters: {k: 1}}'
    nodes/a.yml: 'classes: [e]'
  args: [hoist, k, --to, d]
  after:
    classes/c.yml: '{classes: [service.x, d], parameters: {c: 1}}'
    classes/d.yml: |
      parameters:
        k: 1
  says: ['`k` stays at classes/e.yml:1', absent layer]

- name: a file name is no class
  files:
    classes/c.yml: 'parameters: {k: 1}'
  args: [hoist, k, --to, d.yml]
  exit: 2
  says: [must be the name of one class]

- name: an unused class keeps its parameters while a layer is absent
  files:
    .gitignore: classes/service/
    classes/spare.yml: 'parameters: {_param: {p: 1}}'
    nodes/a.yml: 'classes: [service.x]'
  args: [check, --fix, --select, unused-param]
  says: [so --fix leaves it]

- name: no other step writes to a class that was not made
  files:
    classes/c.yml: 'parameters: {a: 1}'
  rule:
  - {hoist: gone, to: defaults}
  - {put: k, value: 1}
  - {append: '@applications', value: ntp}
  args: [migrate]
  after:
    classes/c.yml: |-
      applications:
      - ntp
      parameters: {k: 1, a: 1}
