# Edits for `add-include` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: after
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [base, old]
    classes/b.yml: |
      classes: [old]
  step: '{add-include: new, after: base}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base, new, old]
  wrong:
  - name: before the anchor
    edit:
      classes/a.yml: |
        classes: [new, base, old]
  - name: at the end
    edit:
      classes/a.yml: |
        classes: [base, old, new]
  - name: instead of the anchor
    edit:
      classes/a.yml: |
        classes: [new, old]
  - name: twice
    edit:
      classes/a.yml: |
        classes: [base, new, new, old]
  - name: in a file without the anchor
    edit:
      classes/a.yml: |
        classes: [base, new, old]
      classes/b.yml: |
        classes: [old, new]

- name: before
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base]
  step: '{add-include: new, before: base}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [old, new, base]
  wrong:
  - name: after the anchor
    edit:
      classes/a.yml: |
        classes: [old, base, new]
  - name: at the start
    edit:
      classes/a.yml: |
        classes: [new, old, base]

- name: after several anchors
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/lib/p.yml: |
      parameters: {z: 1}
    classes/lib/q.yml: |
      parameters: {z: 1}
    classes/a.yml: |
      classes: [lib.p, lib.q]
  step: '{add-include: new, after: "lib.*"}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [lib.p, lib.q, new]
  wrong:
  - name: after the first
    edit:
      classes/a.yml: |
        classes: [lib.p, new, lib.q]

- name: before several anchors
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/lib/p.yml: |
      parameters: {z: 1}
    classes/lib/q.yml: |
      parameters: {z: 1}
    classes/a.yml: |
      classes: [lib.p, lib.q]
  step: '{add-include: new, before: "lib.*"}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new, lib.p, lib.q]
  wrong:
  - name: before the last
    edit:
      classes/a.yml: |
        classes: [lib.p, new, lib.q]

- name: a file that has the include
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [new, base]
  step: '{add-include: new, after: base}'
  keys: [classes]
  wrong:
  - name: it is listed again
    edit:
      classes/a.yml: |
        classes: [new, base, new]

- name: a conflict
  files:
    classes/base.yml: |
      parameters: {x: [1]}
    classes/new.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [base]
  step: '{add-include: new, after: base}'
  keys: [classes]
  wrong:
  - name: a node fails
    edit:
      nodes/n.yml: |
        classes: [base, new]
    says: cannot be merged

- name: first exports that reach the query of another node
  files:
    classes/base.yml: |
      parameters: {site: north}
    classes/new.yml: |
      exports: {address: 192.0.2.1}
    classes/balancer.yml: |
      parameters: {peers: '$[ exports:address ]'}
    nodes/n.yml: |
      classes: [base]
    nodes/m.yml: |
      classes: [balancer]
      parameters: {peers: {n: {port: 80}}}
  step: '{add-include: new, after: base}'
  keys: [classes]
  wrong:
  - name: the other node fails
    edit:
      nodes/n.yml: |
        classes: [base, new]

- name: a stored list
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base]}}}}}
  step: '{add-include: new, after: base}'
  keys: ['parameters:reclass:storage:node:web:classes']
  right:
  - name: what reclint does
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base, new]}}}}}
  wrong:
  - name: before the anchor
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [new, base]}}}}}

- name: a stored list and a conflict
  files:
    classes/base.yml: |
      parameters: {x: [1]}
    classes/new.yml: |
      parameters: {x: 1}
    classes/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base]}}}}}
  step: '{add-include: new, after: base}'
  keys: ['parameters:reclass:storage:node:web:classes']
  wrong:
  - name: the derived node fails
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base, new]}}}}}
    says: derived node

- name: every file
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [base]
    classes/b.yml: |
      classes: [base]
  step: '{add-include: new, after: base}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base, new]
      classes/b.yml: |
        classes: [base, new]
  - name: the missed file is reported
    edit:
      classes/a.yml: |
        classes: [base, new]
    skipped: [{path: classes/b.yml, key: classes}]
  wrong:
  - name: one file is missed
    edit:
      classes/a.yml: |
        classes: [base, new]
  - name: the missed file is not the one that is reported
    edit:
      classes/a.yml: |
        classes: [base, new]
    skipped: [{path: classes/a.yml, key: classes}]
  - name: another file changes too
    edit:
      classes/a.yml: |
        classes: [base, new]
      classes/b.yml: |
        classes: [base, new]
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
      classes: [base]
    classes/site/lab.yml: |
      classes: [base]
    classes/other.yml: |
      classes: [base]
  step: '{add-include: new, after: base, paths: classes/site/**, except: classes/site/lab.yml}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        classes: [base, new]
  wrong:
  - name: a file outside paths is edited
    edit:
      classes/site/a.yml: |
        classes: [base, new]
      classes/other.yml: |
        classes: [base, new]
  - name: a file in except is edited
    edit:
      classes/site/a.yml: |
        classes: [base, new]
      classes/site/lab.yml: |
        classes: [base, new]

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
      classes: [base]
    classes/vendor/v.yml: |
      classes: [base]
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{add-include: new, after: base}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base, new]
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        classes: [base, new]
      classes/vendor/v.yml: |
        classes: [base, new]

- name: an inline ignore
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [base]
    classes/b.yml: |
      classes:
      - base  # reclint: ignore[own]
    classes/c.yml: |
      classes:
      - base  # reclint: ignore[other]
  step: '{add-include: new, after: base}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base, new]
      classes/c.yml: |
        classes:
        - base  # reclint: ignore[other]
        - new
  wrong:
  - name: the ignored line is edited
    edit:
      classes/a.yml: |
        classes: [base, new]
      classes/c.yml: |
        classes:
        - base  # reclint: ignore[other]
        - new
      classes/b.yml: |
        classes:
        - base  # reclint: ignore[own]
        - new
  - name: an ignore of another rule is obeyed
    edit:
      classes/a.yml: |
        classes: [base, new]

- name: when
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [base]
    classes/b.yml: |
      classes: [base]
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [b]
      parameters: {site: south}
  step: '{add-include: new, after: base, when: {site: north}}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base, new]
  wrong:
  - name: a file for which it does not hold is edited
    edit:
      classes/a.yml: |
        classes: [base, new]
      classes/b.yml: |
        classes: [base, new]
  - name: only the wrong file is edited
    edit:
      classes/b.yml: |
        classes: [base, new]

- name: views that disagree on when
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/new.yml: |
      parameters: {x: 2}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [base]
    classes/shared.yml: |
      classes: [base]
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: south}
    nodes/k.yml: |
      classes: [shared]
      parameters: {site: north}
  step: '{add-include: new, after: base, when: {site: north}}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base, new]
    skipped: [{path: classes/shared.yml, key: classes}]
  wrong:
  - name: the shared file is edited
    edit:
      classes/a.yml: |
        classes: [base, new]
      classes/shared.yml: |
        classes: [base, new]

- name: a wildcard in the middle
  files:
    classes/c/a/old.yml: '{}'
    classes/c/a/new.yml: '{}'
    classes/c/b/old.yml: '{}'
    classes/c/b/new.yml: '{}'
    classes/c/a/x/old.yml: '{}'
    classes/c/a/x/new.yml: '{}'
    nodes/n.yml: 'classes: [c.a.old, c.b.old, c.a.x.old]'
  step: '{add-include: c.$1.new, after: c.*.old}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: 'classes: [c.a.old, c.a.new, c.b.old, c.b.new, c.a.x.old]'
  wrong:
  - name: it stands for two parts
    edit:
      nodes/n.yml: 'classes: [c.a.old, c.a.new, c.b.old, c.b.new, c.a.x.old, c.a.x.new]'
  - name: a match is missed
    edit:
      nodes/n.yml: 'classes: [c.a.old, c.b.old, c.b.new, c.a.x.old]'
  - name: both follow the last anchor
    edit:
      nodes/n.yml: 'classes: [c.a.old, c.b.old, c.a.new, c.b.new, c.a.x.old]'

- name: no anchor
  files: &no-anchor
    classes/base.yml: 'classes: [low]'
    classes/low.yml: '{}'
    classes/other.yml: |
      # About it.
      parameters: {x: 1}
    nodes/n.yml: 'classes: [other]'
  step: '{add-include: base, at: last, paths: "**"}'
  keys: [classes]
  right:
  - name: what reclint does
    edit:
      classes/other.yml: &new-section |
        # About it.
        classes: [base]
        parameters: {x: 1}
      nodes/n.yml: &added-last 'classes: [other, base]'
  wrong:
  - name: it goes first
    edit:
      classes/other.yml: *new-section
      nodes/n.yml: 'classes: [base, other]'
  - name: a file with no section is missed
    edit:
      nodes/n.yml: *added-last
    says: '`classes` in classes/other.yml'
  - name: the new section has more
    edit:
      classes/other.yml: |
        # About it.
        classes: [low, base]
        parameters: {x: 1}
      nodes/n.yml: *added-last
  - name: the comment goes
    edit:
      classes/other.yml: |
        classes: [base]
        parameters: {x: 1}
      nodes/n.yml: *added-last
  - name: it makes a cycle
    edit:
      classes/low.yml: 'classes: [base]'
      classes/other.yml: *new-section
      nodes/n.yml: *added-last

- name: no anchor and no paths
  files: *no-anchor
  step: '{add-include: base, at: first}'
  keys: [classes]
  right:
  - name: only the node gets it
    edit:
      nodes/n.yml: &added-first 'classes: [base, other]'
  wrong:
  - name: a class gets it too
    edit:
      classes/other.yml: *new-section
      nodes/n.yml: *added-first
  - name: it goes last
    edit:
      nodes/n.yml: *added-last

- name: no anchor, and a section that is no list
  files:
    classes/base.yml: '{}'
    nodes/n.yml: 'classes: role'
  step: '{add-include: base, at: first}'
  keys: [classes]
  wrong:
  - name: it is overwritten
    edit:
      nodes/n.yml: 'classes: [base]'
    says: is no list
