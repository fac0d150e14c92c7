# Edits for `remove-include` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: one of several
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [base, old, new]
      parameters: {z: 1}
  step: '{remove-include: old}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base, new]
        parameters: {z: 1}
  wrong:
  - name: another one instead
    edit:
      classes/a.yml: |
        classes: [old, new]
        parameters: {z: 1}
  - name: another one too
    edit:
      classes/a.yml: |
        classes: [new]
        parameters: {z: 1}
  - name: the order changes
    edit:
      classes/a.yml: |
        classes: [new, base]
        parameters: {z: 1}
  - name: its values are copied in
    edit:
      classes/a.yml: |
        classes: [base, new]
        parameters: {z: 1, x: 1}

- name: the only one
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes:
      - old
      parameters:
        z: 1
  step: '{remove-include: old}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters:
          z: 1
  wrong:
  - name: the parameters go too
    edit:
      classes/a.yml: ''
  - name: another takes its place
    edit:
      classes/a.yml: |
        classes: [new]
        parameters: {z: 1}

- name: listed twice
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base, old]
  step: '{remove-include: old}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
  wrong:
  - name: one mention stays
    edit:
      classes/a.yml: |
        classes: [base, old]

- name: a prefix
  files:
    classes/lib/p.yml: |
      parameters: {x: 1}
    classes/lib/q.yml: |
      parameters: {x: 1}
    classes/library.yml: |
      parameters: {x: 1}
    classes/a.yml: |
      classes: [lib.p, lib.q, library]
  step: '{remove-include: "lib.*"}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [library]
  wrong:
  - name: one is missed
    edit:
      classes/a.yml: |
        classes: [lib.q, library]
  - name: a longer name goes
    edit:
      classes/a.yml: |
        classes: []

- name: a class that a node reads from
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    nodes/n.yml: |
      classes: [old, base]
      parameters: {url: '${x}'}
  step: '{remove-include: old}'
  keys: [classes]
  wrong:
  - name: the reference breaks
    edit:
      nodes/n.yml: |
        classes: [base]
        parameters: {url: '${x}'}
    says: would fail

- name: a class that a class reads from
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base]
      parameters: {url: '${x}'}
  step: '{remove-include: old}'
  keys: [classes]
  wrong:
  - name: the reference breaks
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {url: '${x}'}
    says: would fail

- name: a stored list
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [old, base]}}}}}
  step: '{remove-include: old}'
  keys: ['parameters:reclass:storage:node:web:classes']
  right:
  - name: what reclint does
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base]}}}}}
  wrong:
  - name: the other one goes
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [old]}}}}}

- name: every file
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base]
    classes/b.yml: |
      classes: [old, base]
  step: '{remove-include: old}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
      classes/b.yml: |
        classes: [base]
  - name: the missed file is reported
    edit:
      classes/a.yml: |
        classes: [base]
    skipped: [{path: classes/b.yml, key: classes}]
  wrong:
  - name: one file is missed
    edit:
      classes/a.yml: |
        classes: [base]
  - name: the missed file is not the one that is reported
    edit:
      classes/a.yml: |
        classes: [base]
    skipped: [{path: classes/a.yml, key: classes}]
  - name: another file changes too
    edit:
      classes/a.yml: |
        classes: [base]
      classes/b.yml: |
        classes: [base]
        applications: [extra]

- name: paths and except
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/site/a.yml: |
      classes: [old, base]
    classes/site/lab.yml: |
      classes: [old, base]
    classes/other.yml: |
      classes: [old, base]
  step: '{remove-include: old, paths: classes/site/**, except: classes/site/lab.yml}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        classes: [base]
  wrong:
  - name: a file outside paths is edited
    edit:
      classes/site/a.yml: |
        classes: [base]
      classes/other.yml: |
        classes: [base]
  - name: a file in except is edited
    edit:
      classes/site/a.yml: |
        classes: [base]
      classes/site/lab.yml: |
        classes: [base]

- name: a read-only class
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    reclint.yml: |
      read-only: [classes/vendor]
    classes/a.yml: |
      classes: [old, base]
    classes/vendor/v.yml: |
      classes: [old, base]
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{remove-include: old}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        classes: [base]
      classes/vendor/v.yml: |
        classes: [base]

- name: an inline ignore
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base]
    classes/b.yml: |
      classes:
      - old  # reclint: ignore[own]
      - base
    classes/c.yml: |
      classes:
      - old  # reclint: ignore[other]
      - base
  step: '{remove-include: old}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
      classes/c.yml: |
        classes:
        - base
  wrong:
  - name: the ignored line is edited
    edit:
      classes/a.yml: |
        classes: [base]
      classes/c.yml: |
        classes:
        - base
      classes/b.yml: |
        classes:
        - base
  - name: an ignore of another rule is obeyed
    edit:
      classes/a.yml: |
        classes: [base]

- name: when
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base]
    classes/b.yml: |
      classes: [old, base]
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [b]
      parameters: {site: south}
  step: '{remove-include: old, when: {site: north}}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
  wrong:
  - name: a file for which it does not hold is edited
    edit:
      classes/a.yml: |
        classes: [base]
      classes/b.yml: |
        classes: [base]
  - name: only the wrong file is edited
    edit:
      classes/b.yml: |
        classes: [base]

- name: views that disagree on when
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base]
    classes/shared.yml: |
      classes: [old, base]
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: south}
    nodes/k.yml: |
      classes: [shared]
      parameters: {site: north}
  step: '{remove-include: old, when: {site: north}}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
    skipped: [{path: classes/shared.yml, key: classes}]
  wrong:
  - name: the shared file is edited
    edit:
      classes/a.yml: |
        classes: [base]
      classes/shared.yml: |
        classes: [base]

- name: a wildcard in the middle
  files:
    classes/c/a/old.yml: '{}'
    classes/c/a/new.yml: '{}'
    classes/c/b/old.yml: '{}'
    classes/c/b/new.yml: '{}'
    classes/c/a/x/old.yml: '{}'
    classes/c/a/x/new.yml: '{}'
    nodes/n.yml: 'classes: [c.a.old, c.b.old, c.a.x.old]'
  step: '{remove-include: c.*.old}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: 'classes: [c.a.x.old]'
  wrong:
  - name: it stands for two parts
    edit:
      nodes/n.yml: 'classes: []'
  - name: a match is missed
    edit:
      nodes/n.yml: 'classes: [c.b.old, c.a.x.old]'
