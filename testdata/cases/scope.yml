# What inline ignores, `paths`, `except`, `when` and the paths on the command line keep a step from.

- name: remove leaves a block with an ignored line to a person
  rule: [{remove: legacy}]
  args: [migrate]
  files:
    classes/a.yml: |
      parameters:
        legacy:
          hosts:
          - a  # reclint: ignore[case]
    classes/b.yml: |
      parameters:
        keep: 1
        legacy:
          port: 1  # reclint: ignore[other]
  exit: 1
  says: ['classes/a.yml:4, which has an inline ignore']
  after:
    classes/b.yml: |
      parameters:
        keep: 1

- name: remove does not take an ignored parent along with its last key
  rule: [{remove: 'web:port'}]
  args: [migrate]
  files:
    classes/a.yml: |
      parameters:
        web:  # reclint: ignore[case]
          port: 1
    classes/b.yml: |
      parameters:
        web:  # reclint: ignore[case]
          port: 1
          name: b
  exit: 1
  after:
    classes/b.yml: |
      parameters:
        web:  # reclint: ignore[case]
          name: b

- name: move leaves a block with an ignored line to a person
  rule: [{move: web, to: http}]
  args: [migrate]
  files:
    classes/a.yml: |
      parameters:
        web:
          # reclint: ignore[case]
          port: 1
  exit: 1
  says: [inline ignore]

- name: set leaves a block to a person only if the ignored line would change
  rule: [{set: web, value: {port: 1, name: new}}]
  args: [migrate]
  files:
    classes/unused.yml: ''
    nodes/changes.yml: |
      parameters:
        web:
          port: 2  # reclint: ignore[case]
    nodes/stays.yml: |
      parameters:
        web:
          port: 1  # reclint: ignore[case]
          name: old
  exit: 1
  after: any
  gets:
    changes: {web: {port: 2}}
    stays: {web: {port: 1, name: new}}

- name: add leaves an ignored parent and its views alone
  rule: [{add: 'web:tls', value: true, paths: 'classes/**'}]
  args: [migrate]
  files:
    classes/a.yml: |
      parameters:
        web:  # reclint: ignore[case]
          port: 1
    classes/above.yml: |
      classes: [a]
    classes/b.yml: |
      parameters:
        web:
          port: 2
  after:
    classes/b.yml: |
      parameters:
        web:
          tls: true
          port: 2

- name: add at any depth names the value that is no map, and adds the rest
  rule: [{add: '**:owner', value: ops}]
  args: [migrate]
  files:
    classes/a.yml: |
      parameters:
        web: {tls: null}
    nodes/n.yml: |
      classes: [a]
      parameters:
        web: {tls: strict}
  exit: 1
  after: any
  says: ['nodes/n.yml:3 sets `web:tls` to something that is no map']
  gets:
    n: {web: {owner: ops, tls: strict}}

- name: add of a map at any depth would never settle
  rule: [{add: '**:labels', value: {team: ops}}]
  args: [migrate]
  files:
    classes/a.yml: |
      parameters:
        web: {port: 1}
  exit: 1
  says: [every run would add one more level]

- name: add does not bring back a read-only block that a null switches off
  rule: [{add: 'web:tls', value: true}]
  args: [migrate, --read-only, classes/lib]
  files:
    reclass-config.yml: |
      allow_none_override: true
    classes/lib/web.yml: |
      parameters:
        web: {port: 1}
    nodes/n.yml: |
      classes: [lib.web]
      parameters:
        web: null
  exit: 1
  says: [would bring back]

- name: each include has its own ignore
  rule:
  - remove-include: old.*
  - {replace-include: 'was.*', with: 'now.*'}
  args: [migrate]
  files:
    classes/old/a.yml: ''
    classes/old/b.yml: ''
    classes/was/a.yml: ''
    classes/was/b.yml: ''
    classes/now/a.yml: ''
    classes/now/b.yml: ''
    nodes/n.yml: |
      classes:
      - old.a
      - old.b  # reclint: ignore[case]
      - was.a  # reclint: ignore[case]
      - was.b
  after:
    nodes/n.yml: |
      classes:
      - old.b  # reclint: ignore[case]
      - was.a  # reclint: ignore[case]
      - now.b

- name: a read-only file is named only if the step would apply to it
  rule:
  - {replace-include: x, with: y, except: 'classes/lib/**'}
  - {add-include: y, after: x, when: {site: south}}
  - {replace: pool, with: peer, paths: 'nodes/**'}
  - {set: server, value: other, except: 'classes/lib/**'}
  args: [migrate, --read-only, classes/lib]
  files: &read_only_layer
    classes/x.yml: ''
    classes/y.yml: ''
    classes/lib/all.yml: |
      classes: [x]
      parameters: {server: pool}
    nodes/n.yml: |
      classes: [lib.all]
      parameters: {site: north}
    nodes/other.yml: |
      parameters: {site: south}
  never_says: [classes/lib/all.yml]

- name: a read-only file outside the paths on the command line is not named
  rule:
  - remove-include: x
  - {replace: pool, with: peer}
  - {set: server, value: other}
  args: [migrate, nodes/other.yml, --read-only, classes/lib]
  files: *read_only_layer
  never_says: [classes/lib/all.yml]

- name: set names a read-only value that is in force under its paths
  rule: [{set: server, value: other, paths: 'nodes/**'}]
  args: [migrate, --read-only, classes/lib]
  files: *read_only_layer
  says: ['keeps its value in read-only files: classes/lib/all.yml:2']

- name: spread does not report a value in a file that it leaves out
  rule: [{move: engine, to: net, spread: enabled, paths: nodes/a.yml}]
  args: [migrate]
  files:
    classes/unused.yml: ''
    nodes/a.yml: |
      parameters: {engine: calico}
    nodes/b.yml: |
      parameters: {engine: {odd: 1}}
  after: any
  never_says: [nodes/b.yml]

- name: an unused read-only class with a relative include blocks the move of a class
  args: [mv, --class, lib.db, own.db, --read-only, classes/lib/all.yml]
  files:
    classes/lib/db.yml: ''
    classes/lib/all.yml: |
      classes: [.db]
  exit: 1
  says: ['classes/lib/all.yml:1', cannot follow]

- name: an unused read-only class with an escaped include blocks the move of a class
  args: [mv, --class, db, sql, --read-only, classes/lib]
  files:
    classes/db.yml: ''
    classes/lib/all.yml: |
      classes: ["d\x62"]
  exit: 1
  says: ['classes/lib/all.yml:1', cannot follow]

- name: set names no read-only value whose parent a later layer replaces
  rule: [{set: 'ntp:server', value: other}]
  args: [migrate, --read-only, classes/lib]
  files:
    classes/lib/all.yml: 'parameters: {ntp: {server: pool}}'
    nodes/one.yml: "classes: [lib.all]\nparameters: {~ntp: {burst: true}}\n"
  never_says: [keeps its value]
