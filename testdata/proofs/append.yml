# Edits for `append` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a list of two layers
  files:
    classes/a.yml: |
      parameters: {list: [a]}
    nodes/n.yml: |
      classes: [a]
      parameters: {list: [b]}
    nodes/m.yml: |
      classes: [a]
  step: "{append: list, value: c}"
  keys: ["list"]
  right:
  - name: in the class
    edit:
      classes/a.yml: |
        parameters: {list: [a, c]}
  - name: in each node
    edit:
      nodes/n.yml: |
        classes: [a]
        parameters: {list: [b, c]}
      nodes/m.yml: |
        classes: [a]
        parameters: {list: [c]}
  wrong:
  - name: twice for one node
    edit:
      classes/a.yml: |
        parameters: {list: [a, c]}
      nodes/n.yml: |
        classes: [a]
        parameters: {list: [b, c]}
    says: "twice"
  - name: one node is missed
    edit:
      nodes/n.yml: |
        classes: [a]
        parameters: {list: [b, c]}
    says: "would stay as it is"
  - name: at the start
    edit:
      classes/a.yml: |
        parameters: {list: [c, a]}
    says: "instead of"
  - name: it replaces
    edit:
      nodes/n.yml: |
        classes: [a]
        parameters: {~list: [b, c]}
      nodes/m.yml: |
        classes: [a]
        parameters: {list: [c]}
    says: "other items"

- name: a node that has the item
  files:
    classes/a.yml: |
      parameters: {list: [a]}
    nodes/n.yml: |
      classes: [a]
      parameters: {list: [b]}
    nodes/m.yml: |
      classes: [a]
  step: "{append: list, value: b}"
  keys: ["list"]
  right:
  - name: the other node alone
    edit:
      nodes/m.yml: |
        classes: [a]
        parameters: {list: [b]}
  wrong:
  - name: in the class
    edit:
      classes/a.yml: |
        parameters: {list: [a, b]}
    says: "twice"

- name: an application
  files:
    classes/a.yml: |
      applications: [x]
    nodes/n.yml: |
      classes: [a]
  step: "{append: '@applications', value: y}"
  keys: ["@applications"]
  right:
  - name: in the class
    edit:
      classes/a.yml: |
        applications: [x, y]
  wrong:
  - name: nothing is done
    edit: {}
    says: "would stay as it is"
  - name: as a parameter
    edit:
      classes/a.yml: |
        applications: [x]
        parameters: {'@applications': [y]}
    says: "@applications"
  - name: another goes
    edit:
      classes/a.yml: |
        applications: [y]
    says: "instead of"

- name: an item with a position
  files:
    classes/a.yml: 'parameters: {list: [a, c]}'
    nodes/n.yml: 'classes: [a]'
  step: "{append: list, value: b, after: a}"
  keys: ["list"]
  right:
  - name: it follows its neighbour
    edit:
      classes/a.yml: 'parameters: {list: [a, b, c]}'
  wrong:
  - name: it goes last
    edit:
      classes/a.yml: 'parameters: {list: [a, c, b]}'
    says: "list"
