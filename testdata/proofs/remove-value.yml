# Edits for `remove` with `item` or `from` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: an item
  files:
    classes/a.yml: |
      parameters: {list: [a, b, a]}
    nodes/n.yml: |
      classes: [a]
  step: "{remove: list, item: a}"
  keys: ["list"]
  right:
  - name: both copies
    edit:
      classes/a.yml: |
        parameters: {list: [b]}
  wrong:
  - name: one copy
    edit:
      classes/a.yml: |
        parameters: {list: [b, a]}
    says: "instead of"
  - name: another item too
    edit:
      classes/a.yml: |
        parameters: {list: []}
    says: "`list`"
  - name: nothing is done
    edit: {}
    says: "would stay as it is"

- name: the last item
  files:
    classes/a.yml: |
      parameters: {list: [a], x: 1}
    nodes/n.yml: |
      classes: [a]
  step: "{remove: list, item: a}"
  keys: ["list"]
  right:
  - name: the list stays
    edit:
      classes/a.yml: |
        parameters: {list: [], x: 1}
  wrong:
  - name: the list goes
    edit:
      classes/a.yml: |
        parameters: {x: 1}
    says: "as a whole"

- name: a guarded key
  files:
    classes/a.yml: |
      parameters: {x: 1, y: 1}
    nodes/n.yml: |
      classes: [a]
      parameters: {x: 2, z: 1}
  step: "{remove: x, from: 1}"
  keys: ["x"]
  right:
  - name: where it has the value
    edit:
      classes/a.yml: |
        parameters: {y: 1}
  wrong:
  - name: everywhere
    edit:
      classes/a.yml: |
        parameters: {y: 1}
      nodes/n.yml: |
        classes: [a]
        parameters: {z: 1}
    says: "another value"

- name: an inherited application
  files:
    classes/a.yml: |
      applications: [x, y]
    nodes/n.yml: |
      classes: [a]
  step: "{remove: '@applications', item: x, paths: nodes}"
  keys: ["@applications"]
  right:
  - name: negated
    edit:
      nodes/n.yml: |
        classes: [a]
        applications: [~x]
  wrong:
  - name: nothing is done
    edit: {}
    says: "would stay as it is"
  - name: the other
    edit:
      nodes/n.yml: |
        classes: [a]
        applications: [~y]
    says: "applications"
  - name: at the source
    edit:
      classes/a.yml: |
        applications: [y]
    says: "may not edit"

- name: accepted effects
  files:
    classes/a.yml: |
      parameters: {x: 1, reader: '${x}'}
    nodes/n.yml: |
      classes: [a]
      parameters: {x: 2, y: 1}
  step: "{remove: x, paths: nodes, effects: accept}"
  keys: ["x"]
  right:
  - name: the reader falls back
    edit:
      nodes/n.yml: |
        classes: [a]
        parameters: {y: 1}
  wrong:
  - name: a neighbour changes too
    edit:
      nodes/n.yml: |
        classes: [a]
        parameters: {y: 2}
    says: "`y`"
