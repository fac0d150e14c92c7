# Edits for `copy` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a key with a reader
  files:
    classes/a.yml: |
      parameters: {x: 1, reader: '${x}'}
    nodes/n.yml: |
      classes: [a]
      parameters: {x: 2}
  step: "{copy: x, to: y}"
  keys: ["x"]
  right:
  - name: in each layer
    edit:
      classes/a.yml: |
        parameters: {x: 1, y: 1, reader: '${x}'}
      nodes/n.yml: |
        classes: [a]
        parameters: {x: 2, y: 2}
  wrong:
  - name: the override is missed
    edit:
      classes/a.yml: |
        parameters: {x: 1, y: 1, reader: '${x}'}
    says: "`y` would be `1`"
  - name: it moves
    edit:
      classes/a.yml: |
        parameters: {x: 1, y: 1, reader: '${x}'}
      nodes/n.yml: |
        classes: [a]
        parameters: {y: 2}
    says: "instead of `2`"
  - name: the reference follows
    edit:
      classes/a.yml: |
        parameters: {x: 1, y: 1, reader: '${y}'}
      nodes/n.yml: |
        classes: [a]
        parameters: {x: 2, y: 2}
    says: "reader"

- name: a reference under accepted effects
  files:
    classes/a.yml: |
      parameters: {x: '${a}', a: 1, b: 2}
  step: "{copy: x, to: y, effects: accept}"
  keys: ["x"]
  right:
  - name: as it was
    edit:
      classes/a.yml: |
        parameters: {x: '${a}', y: '${a}', a: 1, b: 2}
  wrong:
  - name: another
    edit:
      classes/a.yml: |
        parameters: {x: '${a}', y: '${b}', a: 1, b: 2}
    says: "would be lost"
