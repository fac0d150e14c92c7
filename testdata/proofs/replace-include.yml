# Edits for `replace-include` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: in place
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base]
      parameters: {z: 1}
  step: '{replace-include: old, with: new}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new, base]
        parameters: {z: 1}
  wrong:
  - name: the order changes
    edit:
      classes/a.yml: |
        classes: [base, new]
        parameters: {z: 1}
  - name: the old one stays
    edit:
      classes/a.yml: |
        classes: [old, new, base]
        parameters: {z: 1}
  - name: it is only removed
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {z: 1}
  - name: another one goes
    edit:
      classes/a.yml: |
        classes: [new]
        parameters: {z: 1}
  - name: a parameter changes
    edit:
      classes/a.yml: |
        classes: [new, base]
        parameters: {z: 2}

- name: the new one is listed already
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base, new]
    classes/b.yml: |
      classes: [new, base, old]
  step: '{replace-include: old, with: new}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new, base]
      classes/b.yml: |
        classes: [new, base]
  wrong:
  - name: it is listed twice
    edit:
      classes/a.yml: |
        classes: [new, base, new]
      classes/b.yml: |
        classes: [new, base]
  - name: the later mention stays
    edit:
      classes/a.yml: |
        classes: [new, base]
      classes/b.yml: |
        classes: [base, new]

- name: a prefix
  files:
    classes/old/p.yml: |
      parameters: {x: 1}
    classes/old/q.yml: |
      parameters: {x: 1}
    classes/new/p.yml: |
      parameters: {x: 1}
    classes/new/q.yml: |
      parameters: {x: 1}
    classes/older/p.yml: |
      parameters: {x: 1}
    classes/a.yml: |
      classes: [old.p, old.q, older.p]
  step: '{replace-include: "old.*", with: "new.*"}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new.p, new.q, older.p]
  wrong:
  - name: one is missed
    edit:
      classes/a.yml: |
        classes: [new.p, old.q, older.p]
  - name: a longer name goes
    edit:
      classes/a.yml: |
        classes: [new.p, new.q]

- name: a relative name
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/site/old.yml: |
      parameters: {x: 1}
    classes/site/a.yml: |
      classes: [.old, old]
  step: '{replace-include: site.old, with: new}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        classes: [new, old]
  wrong:
  - name: the class of that plain name is replaced
    edit:
      classes/site/a.yml: |
        classes: [.old, new]

- name: a class that does not exist
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    nodes/n.yml: |
      classes: [old]
  step: '{replace-include: old, with: gone}'
  keys: [classes]
  wrong:
  - name: it is included
    edit:
      nodes/n.yml: |
        classes: [gone]
    says: class `gone` does not exist

- name: a second missing class
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    nodes/n.yml: |
      classes: [old, lost]
  step: '{replace-include: old, with: gone}'
  keys: [classes]
  wrong:
  - name: it joins the first
    edit:
      nodes/n.yml: |
        classes: [gone, lost]
    says: class `gone` does not exist

- name: a cycle
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      classes: [a]
    classes/a.yml: |
      classes: [old]
  step: '{replace-include: old, with: new}'
  keys: [classes]
  wrong:
  - name: it is closed
    edit:
      classes/a.yml: |
        classes: [new]
    says: include each other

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
  step: '{replace-include: old, with: new}'
  keys: ['parameters:reclass:storage:node:web:classes']
  right:
  - name: what reclint does
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [new, base]}}}}}
  wrong:
  - name: the order changes
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base, new]}}}}}

- name: a list that is only data
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      parameters: {roles: [old]}
  step: '{replace-include: old, with: new}'
  keys: ['parameters:roles']
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        parameters: {roles: [new]}

- name: every file
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old]
    classes/b.yml: |
      classes: [old]
  step: '{replace-include: old, with: new}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new]
      classes/b.yml: |
        classes: [new]
  - name: the missed file is reported
    edit:
      classes/a.yml: |
        classes: [new]
    skipped: [{path: classes/b.yml, key: classes}]
  wrong:
  - name: one file is missed
    edit:
      classes/a.yml: |
        classes: [new]
  - name: the missed file is not the one that is reported
    edit:
      classes/a.yml: |
        classes: [new]
    skipped: [{path: classes/a.yml, key: classes}]
  - name: another file changes too
    edit:
      classes/a.yml: |
        classes: [new]
      classes/b.yml: |
        classes: [new]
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
      classes: [old]
    classes/site/lab.yml: |
      classes: [old]
    classes/other.yml: |
      classes: [old]
  step: '{replace-include: old, with: new, paths: classes/site/**, except: classes/site/lab.yml}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        classes: [new]
  wrong:
  - name: a file outside paths is edited
    edit:
      classes/site/a.yml: |
        classes: [new]
      classes/other.yml: |
        classes: [new]
  - name: a file in except is edited
    edit:
      classes/site/a.yml: |
        classes: [new]
      classes/site/lab.yml: |
        classes: [new]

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
      classes: [old]
    classes/vendor/v.yml: |
      classes: [old]
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{replace-include: old, with: new}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new]
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        classes: [new]
      classes/vendor/v.yml: |
        classes: [new]

- name: an inline ignore
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old]
    classes/b.yml: |
      classes:
      - old  # reclint: ignore[own]
    classes/c.yml: |
      classes:
      - old  # reclint: ignore[other]
  step: '{replace-include: old, with: new}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new]
      classes/c.yml: |
        classes:
        - new  # reclint: ignore[other]
  wrong:
  - name: the ignored line is edited
    edit:
      classes/a.yml: |
        classes: [new]
      classes/c.yml: |
        classes:
        - new  # reclint: ignore[other]
      classes/b.yml: |
        classes:
        - new  # reclint: ignore[own]
  - name: an ignore of another rule is obeyed
    edit:
      classes/a.yml: |
        classes: [new]

- name: when
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old]
    classes/b.yml: |
      classes: [old]
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [b]
      parameters: {site: south}
  step: '{replace-include: old, with: new, when: {site: north}}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new]
  wrong:
  - name: a file for which it does not hold is edited
    edit:
      classes/a.yml: |
        classes: [new]
      classes/b.yml: |
        classes: [new]
  - name: only the wrong file is edited
    edit:
      classes/b.yml: |
        classes: [new]

- name: views that disagree on when
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old]
    classes/shared.yml: |
      classes: [old]
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: south}
    nodes/k.yml: |
      classes: [shared]
      parameters: {site: north}
  step: '{replace-include: old, with: new, when: {site: north}}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new]
    skipped: [{path: classes/shared.yml, key: classes}]
  wrong:
  - name: the shared file is edited
    edit:
      classes/a.yml: |
        classes: [new]
      classes/shared.yml: |
        classes: [new]

- name: a stored name with a leading dot
  files:
    classes/lab/old.yml: |
      parameters: {x: 1}
    classes/lab/new.yml: |
      parameters: {x: 2}
    classes/lab/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [.old]}}}}}
  step: '{replace-include: lab.old, with: lab.new}'
  keys: ['parameters:reclass:storage:node:web:classes']
  wrong:
  - name: it is taken for a relative name
    edit:
      classes/lab/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [lab.new]}}}}}

- name: a prefix that goes into one of its own folders
  files:
    classes/a/x.yml: ''
    classes/a/b/init.yml: ''
    classes/a/b/x.yml: ''
    classes/a/b/y.yml: ''
    classes/a/b/b/init.yml: ''
    classes/a/b/b/y.yml: ''
    nodes/n.yml: |
      classes: [a.x, a.b, a.b.y]
  step: '{replace-include: a.*, with: a.b.*}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: |
        classes: [a.b.x, a.b, a.b.y]
  wrong:
  - name: what has arrived goes on
    edit:
      nodes/n.yml: |
        classes: [a.b.x, a.b.b, a.b.b.y]

- name: a prefix that goes into its parent
  files:
    classes/a/x.yml: ''
    classes/a/b/x.yml: ''
    nodes/n.yml: |
      classes: [a.b.x]
  step: '{replace-include: a.b.*, with: a.*}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: |
        classes: [a.x]

- name: a wildcard in the middle
  files:
    classes/c/a/old.yml: '{}'
    classes/c/a/new.yml: '{}'
    classes/c/b/old.yml: '{}'
    classes/c/b/new.yml: '{}'
    classes/c/a/x/old.yml: '{}'
    classes/c/a/x/new.yml: '{}'
    nodes/n.yml: 'classes: [c.a.old, c.b.old, c.a.x.old]'
  step: '{replace-include: c.*.old, with: c.*.new}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: 'classes: [c.a.new, c.b.new, c.a.x.old]'
  wrong:
  - name: it stands for two parts
    edit:
      nodes/n.yml: 'classes: [c.a.new, c.b.new, c.a.x.new]'
  - name: a match is missed
    edit:
      nodes/n.yml: 'classes: [c.a.new, c.b.old, c.a.x.old]'
  - name: the parts are mixed up
    edit:
      nodes/n.yml: 'classes: [c.b.new, c.a.new, c.a.x.old]'
