# Edits for `check --fix` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a key that stands twice
  files:
    classes/a.yml: |
      parameters:
        x: 1
        y: 2
        x: 1
    nodes/n.yml: |
      classes: [a]
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters:
          x: 1
          y: 2
  wrong:
  - name: both go
    edit:
      classes/a.yml: |
        parameters: {y: 2}
    says: '`x`'
  - name: a neighbour goes
    edit:
      classes/a.yml: |
        parameters: {x: 1}
    says: '`y`'
  - name: the value changes
    edit:
      classes/a.yml: |
        parameters: {x: 3, y: 2}
    says: '`x` would be `3` instead of `1`'
  - name: the text does not parse
    edit:
      classes/a.yml: |
        parameters: {
    says: would not parse
  - name: an export appears
    edit:
      classes/a.yml: |
        exports: {x: 1}
        parameters: {x: 1, y: 2}
    says: the export
  - name: an application appears
    edit:
      classes/a.yml: |
        applications: [x]
        parameters: {x: 1, y: 2}
    says: applications
  - name: the environment changes
    edit:
      classes/a.yml: |
        parameters:
          x: 1
          y: 2
      nodes/n.yml: |
        classes: [a]
        environment: dev
    says: environment
  - name: another file gains a copy
    edit:
      classes/a.yml: |
        parameters:
          x: 1
          y: 2
      nodes/n.yml: |
        classes: [a]
        parameters: {x: 1, x: 1}
    says: written twice

- name: copies that differ
  files:
    classes/a.yml: |
      parameters:
        x: 1
        x: 2
  keys: ['']
  wrong:
  - name: the one in force goes
    edit:
      classes/a.yml: |
        parameters: {x: 1}
    says: '`x` would be `1` instead of `2`'

- name: an include that stands twice
  files:
    classes/p.yml: |
      parameters: {x: 1}
    classes/q.yml: |
      parameters: {y: 1}
    nodes/n.yml: |
      classes:
      - p
      - q
      - p
  keys: ['']
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: |
        classes:
        - p
        - q
  wrong:
  - name: the first mention goes
    edit:
      nodes/n.yml: |
        classes: [q, p]
    says: the classes
  - name: both go
    edit:
      nodes/n.yml: |
        classes: [q]
  - name: a missing class appears
    edit:
      nodes/n.yml: |
        classes: [p, q, gone]
    says: class `gone` does not exist

- name: a value that every node overrides
  files:
    classes/a.yml: |
      parameters:
        x: 1
        x: 1
    nodes/n.yml: |
      classes: [a]
      parameters: {x: 2}
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters:
          x: 1
  wrong:
  - name: it changes
    edit:
      classes/a.yml: |
        parameters: {x: 3}
    says: in class `a`

- name: a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters:
        x: 1
        x: 1
    nodes/n.yml: |
      classes: [vendor.v]
  keys: ['']
  wrong:
  - name: it is fixed
    edit:
      classes/vendor/v.yml: |
        parameters:
          x: 1

- name: a document
  files:
    reclint.yml: |
      documents: [app.*]
    app.yml: |
      x: 1
      x: 1
      y: 2
  keys: ['']
  right:
  - name: what reclint does
    edit:
      app.yml: |
        x: 1
        y: 2
  wrong:
  - name: both go
    edit:
      app.yml: |
        y: 2

- name: a parameter that is claimed to be unread
  files:
    classes/a.yml: |
      parameters: {_param: {x: 1, y: 1}, reader: '${_param:y}', z: 1}
    nodes/n.yml: |
      classes: [a]
  keys: ["?unread:_param:x", "?unread:_param:y", "?unread:z"]
  right:
  - name: it is
    edit:
      classes/a.yml: |
        parameters: {_param: {y: 1}, reader: '${_param:y}', z: 1}
  wrong:
  - name: it is read
    edit:
      classes/a.yml: |
        parameters: {_param: {x: 1}, reader: '${_param:y}', z: 1}
    says: "would fail"
  - name: it is no parameter
    edit:
      classes/a.yml: |
        parameters: {_param: {x: 1, y: 1}, reader: '${_param:y}'}
    says: "`z`"

- name: an override that is claimed to be redundant
  files:
    classes/base.yml: |
      parameters: {x: 1, y: 1}
    classes/site.yml: |
      parameters: {x: 1, y: 2, z: 1}
    classes/spare.yml: |
      parameters: {x: 1, z: 1}
    nodes/n.yml: |
      classes: [base, site]
  keys: ["?redundant:x", "?redundant:y"]
  right:
  - name: it is
    edit:
      classes/site.yml: |
        parameters: {y: 2, z: 1}
  wrong:
  - name: it has another value
    edit:
      classes/site.yml: |
        parameters: {x: 1, z: 1}
    says: "`y` would be `1` instead of `2`"
  - name: a class that no node includes needs it
    edit:
      classes/spare.yml: |
        parameters: {z: 1}
    says: in class `spare`
