# Edits for `hoist` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: two copies and another value
  files:
    classes/a.yml: |
      parameters: {x: 1, a: 1}
    classes/b.yml: |
      parameters: {x: 1, b: 1}
    classes/d.yml: |
      parameters: {}
    nodes/n.yml: |
      classes: [a]
    nodes/m.yml: |
      classes: [b]
    nodes/o.yml: |
      parameters: {x: 2}
  step: "{hoist: x, to: d}"
  keys: ["x"]
  right:
  - name: both include the class
    edit:
      classes/a.yml: |
        classes: [d]
        parameters: {a: 1}
      classes/b.yml: |
        classes: [d]
        parameters: {b: 1}
      classes/d.yml: |
        parameters: {x: 1}
  wrong:
  - name: no include
    edit:
      classes/a.yml: |
        parameters: {a: 1}
      classes/d.yml: |
        parameters: {x: 1}
    says: "instead of `1`"
  - name: the rarer value
    edit:
      nodes/o.yml: |
        classes: [d]
      classes/d.yml: |
        parameters: {x: 2}
    says: "wrong value"
  - name: the other value goes too
    edit:
      nodes/o.yml: |
        classes: [d]
      classes/d.yml: |
        parameters: {x: 1}
    says: "instead of `2`"
  - name: a further key
    edit:
      classes/a.yml: |
        classes: [d]
        parameters: {a: 1}
      classes/d.yml: |
        parameters: {x: 1, z: 1}
    says: "`z`"

- name: accepted effects
  files:
    classes/a.yml: |
      parameters: {x: 1, a: 1}
    classes/b.yml: |
      parameters: {x: 1, b: 1}
    classes/d.yml: |
      parameters: {}
    nodes/n.yml: |
      classes: [a]
    nodes/m.yml: |
      classes: [b]
    nodes/o.yml: |
      parameters: {x: 2}
  step: "{hoist: x, to: d, effects: accept}"
  keys: ["x"]
  wrong:
  - name: another value goes
    edit:
      nodes/o.yml: |
        classes: [d]
      classes/d.yml: |
        parameters: {x: 1}
    says: "no copy"

- name: a copy after an absent class
  files:
    reclint.yml: |
      ignore-missing: ['service']
    classes/c.yml: |
      classes: [service.x]
      parameters: {k: 1}
    classes/d.yml: |
      {}
    nodes/n.yml: |
      classes: [c]
  step: "{hoist: k, to: d}"
  keys: ["k"]
  right:
  - name: the class follows it
    edit:
      classes/c.yml: |
        classes: [service.x, d]
      classes/d.yml: |
        parameters: {k: 1}
  wrong:
  - name: the class precedes it
    edit:
      classes/c.yml: |
        classes: [d, service.x]
      classes/d.yml: |
        parameters: {k: 1}
    says: an absent class may decide
