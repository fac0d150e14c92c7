# The step `copy`. tests/cases/case.rs describes the fields.

- name: the copy stands beside the old key, which keeps its comment and its readers
  files:
    classes/a.yml: |
      parameters:
        mode: 0644  # why
        other: ${mode}
    nodes/n.yml: |
      classes: [a]
  rule:
  - {copy: mode, to: file_mode}
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        mode: 0644  # why
        file_mode: 0644
        other: ${mode}
  says: [(1 added)]
  never_says: [second run]

- name: inherited values, overrides and added items are copied
  files: &layers
    reclint.yml: |
      read-only: [classes/system]
    classes/system/db.yml: |
      parameters:
        db: {host: pool, flags: [a], port: '${port}'}
        port: 1
    classes/base.yml: |
      classes: [system.db]
    nodes/a.yml: |
      classes: [base]
    nodes/b.yml: |
      classes: [base]
      parameters:
        db: {host: local, flags: [b]}
    nodes/c.yml: |
      classes: [system.db]
      parameters:
        db: {flags: [c]}
    nodes/d.yml: |
      classes: [base]
      parameters:
        db: {~flags: [d]}
  rule:
  - {copy: db, to: 'replica:db'}
  args: [migrate]
  after: any
  never_says: [second run]
  gets:
    a: {'replica:db': {host: pool, flags: [a], port: 1}}
    b: {'replica:db': {host: local, flags: [a, b], port: 1}, db: {host: local, flags: [a, b], port: 1}}
    c: {'replica:db:flags': [a, c], 'db:flags': [a, c]}
    d: {'replica:db:flags': [d], 'db:flags': [d]}

- name: a copy that is made a list replaces the earlier one
  files: *layers
  rule:
  - {copy: 'db:host', to: 'db:hosts', wrap: list}
  args: [migrate]
  after: any
  never_says: [second run]
  gets:
    a: {'db:hosts': [pool], 'db:host': pool}
    b: {'db:hosts': [local], 'db:host': local}

- name: a list that replaces is copied with its prefix
  files: *layers
  rule:
  - {copy: 'db:flags', to: 'db:options'}
  args: [migrate]
  after: any
  never_says: [second run]
  gets:
    c: {'db:options': [a, c], 'db:flags': [a, c]}
    d: {'db:options': [d]}

- name: a copy that disagrees with the new key goes to a person
  files:
    classes/a.yml: |
      parameters: {old: 1, new: 2}
  rule:
  - {copy: old, to: new}
  args: [migrate]
  exit: 1
  says: ['sets `new` already']

- name: a key is not copied into itself
  files:
    classes/a.yml: |
      parameters: {old: {x: 1}}
  rule:
  - {copy: old, to: 'old:backup'}
  args: [migrate]
  exit: 1
  says: [one lies inside the other]

- name: a key is copied inside list items
  files:
    classes/a.yml: |
      parameters:
        users: [{name: ann}]
  rule:
  - {copy: 'users:*:name', to: 'users:$1:login'}
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        users: [{name: ann, login: ann}]
  never_says: [second run]

- name: the entries from which a master makes a parameter are copied too
  files:
    classes/web.yml: |
      parameters: {listen: '${_param:address}'}
    nodes/cfg.yml: |
      parameters:
        reclass:
          storage:
            node:
              web: {name: web, domain: lab, classes: [web], params: {address: 10.0.0.1}}
  rule:
  - {copy: '_param:address', to: '_param:ip'}
  args: [migrate]
  after: any
  never_says: [second run]
  then: |
    grep -F '{address: 10.0.0.1, ip: 10.0.0.1}' nodes/cfg.yml
