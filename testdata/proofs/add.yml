# Edits for `add` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a plain addition
  files:
    classes/a.yml: |
      parameters: {web: {port: 80}}
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls', 'web:x']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
  wrong:
  - name: another value
    edit:
      classes/a.yml: |
        parameters: {web: {tls: false, port: 80}}
  - name: another key
    edit:
      classes/a.yml: |
        parameters: {web: {x: true, port: 80}}
    says: '`web:x` is not a key of this step'
  - name: a neighbour goes
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true}}
  - name: the parent replaces
    edit:
      classes/a.yml: |
        parameters: {~web: {tls: true, port: 80}}

- name: a file that has the key
  files:
    classes/a.yml: |
      parameters: {web: {tls: false}}
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls']
  wrong:
  - name: it is overwritten
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true}}
    says: has a value already

- name: a view that has the key
  files:
    classes/base.yml: |
      parameters: {web: {tls: false}}
    classes/a.yml: |
      classes: [base]
      parameters: {web: {port: 80}}
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls']
  wrong:
  - name: it is overridden
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {web: {tls: true, port: 80}}
    says: has a value already

- name: a view that has the value
  files:
    classes/base.yml: |
      parameters: {web: {tls: true}}
    classes/a.yml: |
      classes: [base]
      parameters: {web: {port: 80}}
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls']
  wrong:
  - name: it is repeated
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {web: {tls: true, port: 80}}

- name: a later layer that has the key
  files:
    classes/base.yml: |
      parameters: {web: {port: 80}}
    nodes/n.yml: |
      classes: [base]
      parameters: {web: {tls: false}}
    nodes/m.yml: |
      classes: [base]
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls']
  right:
  - name: what reclint does
    edit:
      classes/base.yml: |
        parameters: {web: {tls: true, port: 80}}
  wrong:
  - name: the later one is changed too
    edit:
      classes/base.yml: |
        parameters: {web: {tls: true, port: 80}}
      nodes/n.yml: |
        classes: [base]
        parameters: {web: {tls: true}}

- name: a shared file that would override
  files:
    classes/base.yml: |
      parameters: {web: {tls: false}}
    classes/shared.yml: |
      parameters: {web: {port: 80}}
    nodes/n.yml: |
      classes: [base, shared]
    nodes/m.yml: |
      classes: [shared]
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls']
  right:
  - name: what reclint does
    edit:
      nodes/m.yml: |
        classes: [shared]
        parameters:
          web:
            tls: true
  wrong:
  - name: the shared file gets it
    edit:
      nodes/m.yml: |
        classes: [shared]
        parameters:
          web:
            tls: true
      classes/shared.yml: |
        parameters: {web: {tls: true, port: 80}}
    says: has a value already

- name: a list that would be appended to
  files:
    classes/base.yml: |
      parameters: {web: {port: 80}}
    nodes/n.yml: |
      classes: [base]
      parameters: {web: {hosts: [a]}}
  step: '{add: "web:hosts", value: [b]}'
  keys: ['web:hosts']
  wrong:
  - name: the earlier file gets it
    edit:
      classes/base.yml: |
        parameters: {web: {hosts: [b], port: 80}}
    says: has a value already

- name: keys inside list items
  files:
    classes/a.yml: |
      parameters: {l: [{x: 1}, {on_call: 2}]}
  step: '{add: "l:*:on_call", value: 1}'
  keys: ['l:0:on_call', 'l:1:on_call']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {l: [{on_call: 1, x: 1}, {on_call: 2}]}
  wrong:
  - name: an item that has it is changed
    edit:
      classes/a.yml: |
        parameters: {l: [{on_call: 1, x: 1}, {on_call: 1}]}
    says: not a key of this step

- name: lists of two layers
  files:
    classes/base.yml: |
      parameters: {l: [{v: 2}]}
    classes/a.yml: |
      classes: [base]
      parameters: {l: [{x: 1}]}
  step: '{add: "l:*:v", value: 1}'
  keys: ['l:0:v']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {l: [{v: 1, x: 1}]}
  wrong:
  - name: another value
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {l: [{v: 2, x: 1}]}

- name: a reference to nothing
  files:
    classes/a.yml: |
      parameters: {web: {port: 80}}
    nodes/n.yml: |
      classes: [a]
  step: '{add: "web:tls", value: "${unset}"}'
  keys: ['web:tls']
  wrong:
  - name: a node fails
    edit:
      classes/a.yml: |
        parameters: {web: {tls: '${unset}', port: 80}}
    says: would fail

- name: a document
  files:
    reclint.yml: |
      documents: [app.*]
    app.yml: |
      web:
        port: 80
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls']
  right:
  - name: what reclint does
    edit:
      app.yml: |
        web:
          tls: true
          port: 80
  wrong:
  - name: at the wrong level
    edit:
      app.yml: |
        tls: true
        web:
          port: 80

- name: every file
  files:
    classes/a.yml: |
      parameters: {web: {port: 80}}
    classes/b.yml: |
      parameters: {web: {port: 80}}
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      classes/b.yml: |
        parameters: {web: {tls: true, port: 80}}
  - name: the missed file is reported
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
    skipped: [{path: classes/b.yml, key: 'web:tls'}]
  wrong:
  - name: one file is missed
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
  - name: the missed file is not the one that is reported
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
    skipped: [{path: classes/a.yml, key: 'web:tls'}]
  - name: another file changes too
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      classes/b.yml: |
        parameters: {web: {tls: true, port: 80}}
        applications: [extra]

- name: paths and except
  files:
    classes/site/a.yml: |
      parameters: {web: {port: 80}}
    classes/site/lab.yml: |
      parameters: {web: {port: 80}}
    classes/other.yml: |
      parameters: {web: {port: 80}}
  step: '{add: "web:tls", value: true, paths: classes/site/**, except: classes/site/lab.yml}'
  keys: ['web:tls']
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        parameters: {web: {tls: true, port: 80}}
  wrong:
  - name: a file outside paths is edited
    edit:
      classes/site/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      classes/other.yml: |
        parameters: {web: {tls: true, port: 80}}
  - name: a file in except is edited
    edit:
      classes/site/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      classes/site/lab.yml: |
        parameters: {web: {tls: true, port: 80}}

- name: a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/a.yml: |
      parameters: {web: {port: 80}}
    classes/vendor/v.yml: |
      parameters: {web: {port: 80}}
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{add: "web:tls", value: true}'
  keys: ['web:tls']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      nodes/n.yml: |
        classes: [vendor.v]
        parameters:
          web:
            tls: true
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      nodes/n.yml: |
        classes: [vendor.v]
        parameters:
          web:
            tls: true
      classes/vendor/v.yml: |
        parameters: {web: {tls: true, port: 80}}

- name: when
  files:
    classes/a.yml: |
      parameters: {web: {port: 80}}
    classes/b.yml: |
      parameters: {web: {port: 80}}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [b]
      parameters: {site: south}
  step: '{add: "web:tls", value: true, when: {site: north}}'
  keys: ['web:tls']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
  wrong:
  - name: a file for which it does not hold is edited
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      classes/b.yml: |
        parameters: {web: {tls: true, port: 80}}
  - name: only the wrong file is edited
    edit:
      classes/b.yml: |
        parameters: {web: {tls: true, port: 80}}

- name: views that disagree on when
  files:
    classes/a.yml: |
      parameters: {web: {port: 80}}
    classes/shared.yml: |
      parameters: {web: {port: 80}}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: south}
    nodes/k.yml: |
      classes: [shared]
      parameters: {site: north}
  step: '{add: "web:tls", value: true, when: {site: north}}'
  keys: ['web:tls']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      nodes/k.yml: |
        classes: [shared]
        parameters: {site: north, web: {tls: true}}
  wrong:
  - name: the shared file is edited
    edit:
      classes/a.yml: |
        parameters: {web: {tls: true, port: 80}}
      nodes/k.yml: |
        classes: [shared]
        parameters: {site: north, web: {tls: true}}
      classes/shared.yml: |
        parameters: {web: {tls: true, port: 80}}

- name: an inline ignore
  files:
    classes/a.yml: |
      parameters:
        l:
        - port: 80
    classes/b.yml: |
      parameters:
        l:
        - port: 80  # reclint: ignore[own]
  step: '{add: "l:*:tls", value: true}'
  keys: ['l:0:tls']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters:
          l:
          - port: 80
            tls: true
  wrong:
  - name: the ignored item is edited
    edit:
      classes/a.yml: |
        parameters:
          l:
          - port: 80
            tls: true
      classes/b.yml: |
        parameters:
          l:
          - port: 80  # reclint: ignore[own]
            tls: true

- name: a wildcard over maps and null
  files:
    classes/a.yml: |
      parameters: {app: {web: {port: 80}, db: null, name: x}}
  step: '{add: "app:*:tls", value: true}'
  keys: ['app:web:tls', 'app:db:tls', 'app:name:tls']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {app: {web: {port: 80, tls: true}, db: {tls: true}, name: x}}
  wrong:
  - name: one parent is missed
    edit:
      classes/a.yml: |
        parameters: {app: {web: {port: 80, tls: true}, db: null, name: x}}
  - name: a scalar is taken for a parent
    edit:
      classes/a.yml: |
        parameters: {app: {web: {port: 80, tls: true}, db: {tls: true}, name: {tls: true}}}

- name: a node that replaces the parent
  files:
    classes/base.yml: |
      parameters: {app: {port: 80}}
    nodes/n.yml: |
      classes: [base]
      parameters: {~app: {port: 81}}
  step: '{add: "app:tls", value: true}'
  keys: ['app:tls']
  right:
  - name: what reclint does
    edit:
      classes/base.yml: |
        parameters: {app: {tls: true, port: 80}}
      nodes/n.yml: |
        classes: [base]
        parameters: {~app: {tls: true, port: 81}}
  wrong:
  - name: the node is taken to inherit the key
    edit:
      classes/base.yml: |
        parameters: {app: {tls: true, port: 80}}
    says: nodes/n.yml too

- name: a node that switches the parent off
  files:
    classes/base.yml: |
      parameters: {app: {port: 80}}
    nodes/n.yml: |
      classes: [base]
      parameters: {~app: null}
  step: '{add: "app:tls", value: true}'
  keys: ['app:tls']
  right:
  - name: the node stays as it is
    edit:
      classes/base.yml: |
        parameters: {app: {tls: true, port: 80}}
