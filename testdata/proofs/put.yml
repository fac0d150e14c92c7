# Edits for `put` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: an inherited scalar
  files:
    classes/a.yml: |
      parameters: {x: 1, list: [a], reader: '${x}'}
    classes/b.yml: |
      classes: [a]
      parameters: {y: 1}
    nodes/n.yml: |
      classes: [b]
    nodes/m.yml: |
      classes: [a]
  step: "{put: x, value: 2, paths: classes/b.yml}"
  keys: ["x"]
  right:
  - name: an override
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {y: 1, x: 2}
  wrong:
  - name: nothing is done
    edit: {}
    says: "would stay as it is"
  - name: another value
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {y: 1, x: 3}
    says: "`x` would be `3`"
  - name: the source is changed
    edit:
      classes/a.yml: |
        parameters: {x: 2, list: [a], reader: '${x}'}
    says: "may not edit"
  - name: a neighbour changes
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {y: 2, x: 2}
    says: "`y`"
  - name: a constant
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {y: 1, =x: 2}
    says: "x`"

- name: an inherited list
  files:
    classes/a.yml: |
      parameters: {x: 1, list: [a], reader: '${x}'}
    classes/b.yml: |
      classes: [a]
      parameters: {y: 1}
    nodes/n.yml: |
      classes: [b]
    nodes/m.yml: |
      classes: [a]
  step: "{put: list, value: [b], paths: classes/b.yml}"
  keys: ["list"]
  right:
  - name: it replaces
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {y: 1, ~list: [b]}
  wrong:
  - name: it is appended
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {y: 1, list: [b]}
    says: "`[a, b]`"

- name: a list with a reference
  files:
    classes/a.yml: |
      parameters: {x: 1, list: [a], reader: '${x}'}
    classes/b.yml: |
      classes: [a]
      parameters: {y: 1}
    nodes/n.yml: |
      classes: [b]
    nodes/m.yml: |
      classes: [a]
  step: "{put: list, value: ['${y}'], paths: classes/b.yml}"
  keys: ["list"]
  right:
  - name: it replaces
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {y: 1, ~list: ['${y}']}
  wrong:
  - name: it is appended
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {y: 1, list: ['${y}']}
    says: "keep the items"

- name: every definition
  files:
    classes/a.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [a]
      parameters: {x: 3}
  step: "{put: x, value: 2}"
  keys: ["x"]
  right:
  - name: both change
    edit:
      classes/a.yml: |
        parameters: {x: 2}
      nodes/n.yml: |
        classes: [a]
        parameters: {x: 2}
  wrong:
  - name: the last stays
    edit:
      classes/a.yml: |
        parameters: {x: 2}
    says: "would stay as it is"

- name: a position and a comment
  files:
    classes/a.yml: |
      parameters:
        a: 1
        b: 1
  step: "{put: x, value: 2, after: a, comment: why}"
  keys: ["x"]
  right:
  - name: as asked
    edit:
      classes/a.yml: |
        parameters:
          a: 1
          # why
          x: 2
          b: 1
  wrong:
  - name: elsewhere
    edit:
      classes/a.yml: |
        parameters:
          a: 1
          b: 1
          # why
          x: 2
    says: "where the step says"
  - name: no comment
    edit:
      classes/a.yml: |
        parameters:
          a: 1
          x: 2
          b: 1
    says: "lack its comment"

- name: a filled value
  files:
    classes/a.yml: |
      parameters: {u: {ann: {}}}
  step: "{put: 'u:*:home', value: /$1, fill: true}"
  keys: ["u:ann:home"]
  right:
  - name: filled
    edit:
      classes/a.yml: |
        parameters: {u: {ann: {home: /ann}}}
  wrong:
  - name: not filled
    edit:
      classes/a.yml: |
        parameters: {u: {ann: {home: /$1}}}
    says: "instead of `/ann`"

- name: a wildcard at the end
  step: "{put: 'h:*', value: 2}"
  files:
    classes/c.yml: '{}'
    nodes/a.yml: |
      parameters: {h: {a: 1}}
    nodes/b.yml: |
      parameters: {h: {b: 2}}
  keys: ['h:a', 'h:b']
  right:
  - name: what reclint does
    edit:
      nodes/a.yml: |
        parameters: {h: {a: 2}}
  wrong:
  - name: a node gets the key of another
    edit:
      nodes/a.yml: |
        parameters: {h: {b: 2, a: 2}}
    says: no view of this file has `h:b`

- name: a pinned value
  files:
    classes/a.yml: 'parameters: {x: 1}'
    classes/b.yml: 'classes: [a]'
    nodes/n.yml: 'classes: [b]'
  step: "{put: x, value: 1, pin: true, paths: classes/b.yml}"
  keys: ["x"]
  right:
  - name: it is written although it is inherited
    edit:
      classes/b.yml: |
        classes: [a]
        parameters: {x: 1}
  wrong:
  - name: nothing is done
    edit: {}
    says: "would stay as it is"
