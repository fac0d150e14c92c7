# Edits for `remove` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a plain removal
  files:
    classes/a.yml: |
      parameters: {old: 1, port: 80, x: 1}
  step: '{remove: old}'
  keys: [old, port]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {port: 80, x: 1}
  wrong:
  - name: the key is set to null
    edit:
      classes/a.yml: |
        parameters: {old: null, port: 80, x: 1}
    says: would still set
  - name: a neighbour goes
    edit:
      classes/a.yml: |
        parameters: {x: 1}
    says: not a key of this step
  - name: it is renamed
    edit:
      classes/a.yml: |
        parameters: {new: 1, port: 80, x: 1}
    says: '`new`'
  - name: a neighbour changes
    edit:
      classes/a.yml: |
        parameters: {port: 81, x: 1}
    says: '`port`'

- name: layers
  files:
    classes/base.yml: |
      parameters: {old: 1, x: 1}
    classes/a.yml: |
      classes: [base]
      parameters: {old: 2, y: 1}
  step: '{remove: old}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {y: 1}
      classes/base.yml: |
        parameters: {x: 1}
  wrong:
  - name: the overridden one is missed
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {y: 1}
    says: would still set
  - name: the overriding one is missed
    edit:
      classes/base.yml: |
        parameters: {x: 1}
    says: would still set

- name: a read-only value comes back
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: 1}
    classes/a.yml: |
      classes: [vendor.v]
      parameters: {old: 2, y: 1}
  step: '{remove: old}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {y: 1}
  wrong:
  - name: it is masked
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {old: null, y: 1}
    says: would still set

- name: a view without the key
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: 1}
    classes/a.yml: |
      parameters: {old: 2, x: 1}
    classes/b.yml: |
      parameters: {x: 1}
  step: '{remove: old}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {x: 1}
  wrong:
  - name: the key appears through an include
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      classes/b.yml: |
        classes: [vendor.v]
        parameters: {x: 1}
    says: '`old` would appear'

- name: a key that a referenced block holds
  files:
    classes/a.yml: |
      parameters: {spare: {old: 1}, web: '${spare}'}
    classes/b.yml: |
      classes: [a]
      parameters: {web: {old: 2, x: 1}}
  step: '{remove: "web:old"}'
  keys: ['web:old']
  wrong:
  - name: the block loses it too
    edit:
      classes/a.yml: |
        parameters: {spare: {}, web: '${spare}'}

- name: a key that is read
  files:
    classes/a.yml: |
      parameters: {old: 1, x: 1}
    nodes/n.yml: |
      classes: [a]
      parameters: {url: '${old}'}
  step: '{remove: old}'
  keys: [old]
  wrong:
  - name: the reference breaks
    edit:
      classes/a.yml: |
        parameters: {x: 1}
    says: would fail
  - name: the reader goes too
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      nodes/n.yml: |
        classes: [a]
    says: '`url`'

- name: a key that is read in a class
  files:
    classes/a.yml: |
      parameters: {old: 1, url: '${old}'}
  step: '{remove: old}'
  keys: [old]
  wrong:
  - name: the reference is left open
    edit:
      classes/a.yml: |
        parameters: {url: '${old}'}
    says: would fail

- name: any depth
  files:
    classes/a.yml: |
      parameters: {old: 1, web: {tls: {old: 2}, x: 1}}
  step: '{remove: "**:old"}'
  keys: [old, 'web:tls:old']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {x: 1}}
  wrong:
  - name: the deep one is missed
    edit:
      classes/a.yml: |
        parameters: {web: {tls: {old: 2}, x: 1}}
  - name: a parent with other keys goes
    edit:
      classes/a.yml: |
        parameters: {}

- name: a list item
  files:
    classes/a.yml: |
      parameters: {l: [{name: a}, {name: b}], x: 1}
  step: '{remove: "l:[name=a]"}'
  keys: ['l:0', 'l:1']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {l: [{name: b}], x: 1}
  wrong:
  - name: the other item
    edit:
      classes/a.yml: |
        parameters: {l: [{name: a}], x: 1}
    says: not a key of this step
  - name: both items
    edit:
      classes/a.yml: |
        parameters: {l: [], x: 1}

- name: keys inside list items
  files:
    classes/a.yml: |
      parameters: {l: [{old: 1, x: 1}, {old: 2, x: 2}]}
  step: '{remove: "l:*:old"}'
  keys: ['l:0:old', 'l:1:old']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {l: [{x: 1}, {x: 2}]}
  wrong:
  - name: one item is missed
    edit:
      classes/a.yml: |
        parameters: {l: [{x: 1}, {old: 2, x: 2}]}
  - name: an item goes
    edit:
      classes/a.yml: |
        parameters: {l: [{x: 1}]}

- name: the last key of a document
  files:
    reclint.yml: |
      documents: [app.*]
    app.yml: |
      old: 1
  step: '{remove: old}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      app.yml: ''
  wrong:
  - name: another takes its place
    edit:
      app.yml: |
        new: 1

- name: a key that describes a node
  files:
    classes/base.yml: |
      parameters: {x: 1}
    classes/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base]}, db: {name: db, domain: lab, classes: [base]}}}}}
  step: '{remove: "reclass:storage:node:db"}'
  keys: ['reclass:storage:node:db']
  right:
  - name: what reclint does
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base]}}}}}
  wrong:
  - name: the other node goes too
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {}}}}

- name: every file
  files:
    classes/a.yml: |
      parameters: {old: 1, x: 1}
    classes/b.yml: |
      parameters: {old: 1, x: 1}
  step: '{remove: old}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      classes/b.yml: |
        parameters: {x: 1}
  - name: the missed file is reported
    edit:
      classes/a.yml: |
        parameters: {x: 1}
    skipped: [{path: classes/b.yml, key: old}]
  wrong:
  - name: one file is missed
    edit:
      classes/a.yml: |
        parameters: {x: 1}
  - name: the missed file is not the one that is reported
    edit:
      classes/a.yml: |
        parameters: {x: 1}
    skipped: [{path: classes/a.yml, key: old}]
  - name: another file changes too
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      classes/b.yml: |
        parameters: {x: 1}
        applications: [extra]

- name: paths and except
  files:
    classes/site/a.yml: |
      parameters: {old: 1, x: 1}
    classes/site/lab.yml: |
      parameters: {old: 1, x: 1}
    classes/other.yml: |
      parameters: {old: 1, x: 1}
  step: '{remove: old, paths: classes/site/**, except: classes/site/lab.yml}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        parameters: {x: 1}
  wrong:
  - name: a file outside paths is edited
    edit:
      classes/site/a.yml: |
        parameters: {x: 1}
      classes/other.yml: |
        parameters: {x: 1}
  - name: a file in except is edited
    edit:
      classes/site/a.yml: |
        parameters: {x: 1}
      classes/site/lab.yml: |
        parameters: {x: 1}

- name: a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/a.yml: |
      parameters: {old: 1, x: 1}
    classes/vendor/v.yml: |
      parameters: {old: 1, x: 1}
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{remove: old}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {x: 1}
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      classes/vendor/v.yml: |
        parameters: {x: 1}

- name: an inline ignore
  files:
    classes/a.yml: |
      parameters: {old: 1, x: 1}
    classes/b.yml: |
      parameters:
        old: 1  # reclint: ignore[own]
        x: 1
    classes/c.yml: |
      parameters:
        old: 1  # reclint: ignore[other]
        x: 1
  step: '{remove: old}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      classes/c.yml: |
        parameters:
          x: 1
  wrong:
  - name: the ignored line is edited
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      classes/c.yml: |
        parameters:
          x: 1
      classes/b.yml: |
        parameters:
          x: 1
  - name: an ignore of another rule is obeyed
    edit:
      classes/a.yml: |
        parameters: {x: 1}

- name: when
  files:
    classes/a.yml: |
      parameters: {old: 1, x: 1}
    classes/b.yml: |
      parameters: {old: 1, x: 1}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [b]
      parameters: {site: south}
  step: '{remove: old, when: {site: north}}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {x: 1}
  wrong:
  - name: a file for which it does not hold is edited
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      classes/b.yml: |
        parameters: {x: 1}
  - name: only the wrong file is edited
    edit:
      classes/b.yml: |
        parameters: {x: 1}

- name: views that disagree on when
  files:
    classes/a.yml: |
      parameters: {old: 1, x: 1}
    classes/shared.yml: |
      parameters: {old: 1, x: 1}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: south}
    nodes/k.yml: |
      classes: [shared]
      parameters: {site: north}
  step: '{remove: old, when: {site: north}}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {x: 1}
    skipped: [{path: classes/shared.yml, key: old}]
  wrong:
  - name: the shared file is edited
    edit:
      classes/a.yml: |
        parameters: {x: 1}
      classes/shared.yml: |
        parameters: {x: 1}

- name: a match inside another
  files:
    classes/a.yml: |
      parameters: {debug: {debug: true}, port: 80}
  step: '{remove: "**:debug"}'
  keys: [debug]
  right:
  - name: the inner one goes with the outer
    edit:
      classes/a.yml: |
        parameters: {port: 80}

- name: what is left of a key
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {app: {a: low, b: same}}
    nodes/n.yml: |
      classes: [vendor.v]
      parameters: {app: {a: high, b: same}}
  step: '{remove: "app:*"}'
  keys: ['app:a', 'app:b']
  right:
  - name: only another value counts as a fallback
    edit:
      nodes/n.yml: |
        classes: [vendor.v]
    proves: ['n; app:a differs; app:a falls back from high to low']

- name: a key that only a reference higher up gives
  files:
    classes/base.yml: |
      parameters: {defaults: {debug: true}, app: '${defaults}'}
    nodes/n.yml: |
      classes: [base]
      parameters: {app: {debug: false, port: 80}}
  step: '{remove: "app:debug"}'
  keys: ['app:debug']
  wrong:
  - name: the key stays in force
    edit:
      nodes/n.yml: |
        classes: [base]
        parameters: {app: {port: 80}}
    says: classes/base.yml would still set `app:debug`
