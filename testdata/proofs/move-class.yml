# Edits for `move-class` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a class and its includes
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/twin.yml: |
      parameters: {x: 1}
    classes/base.yml: |
      parameters: {y: 1}
    classes/a.yml: |
      classes: [old, base]
    nodes/n.yml: |
      classes: [old]
  step: '{move-class: old, to: new}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [new, base]
      classes/old.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: [new]
  wrong:
  - name: an include is missed
    edit:
      classes/a.yml: |
        classes: [new, base]
      classes/old.yml:
        to: classes/new.yml
    says: class `old` does not exist
  - name: the file stays
    edit:
      classes/a.yml: |
        classes: [new, base]
      nodes/n.yml: |
        classes: [new]
    says: class `new` does not exist
  - name: an include goes
    edit:
      classes/a.yml: |
        classes: [new, base]
      classes/old.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: []
  - name: an include names an equal class
    edit:
      classes/a.yml: |
        classes: [new, base]
      classes/old.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: [twin]
    says: the classes, applications or environment
  - name: the order changes
    edit:
      classes/a.yml: |
        classes: [base, new]
      classes/old.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: [new]
    says: the classes, applications or environment
  - name: the content changes
    edit:
      classes/a.yml: |
        classes: [new, base]
      classes/old.yml:
        to: classes/new.yml
        text: |
          parameters: {x: 2}
      nodes/n.yml: |
        classes: [new]
    says: '`x` would be `2`'
  - name: it moves to another name
    edit:
      classes/a.yml: |
        classes: [other, base]
      classes/old.yml:
        to: classes/other.yml
      nodes/n.yml: |
        classes: [other]
  - name: another class moves too
    edit:
      classes/a.yml: |
        classes: [new, base]
      classes/old.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: [new]
      classes/twin.yml:
        to: classes/other.yml
  - name: it moves onto a class that exists
    edit:
      classes/a.yml: |
        classes: [twin, base]
      classes/old.yml:
        to: classes/twin/init.yml
      nodes/n.yml: |
        classes: [twin]

- name: a folder
  files:
    classes/old/p.yml: |
      parameters: {x: 1}
    classes/old/q.yml: |
      parameters: {x: 2}
    nodes/n.yml: |
      classes: [old.p]
  step: '{move-class: "old.*", to: "new.*"}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/old/p.yml:
        to: classes/new/p.yml
      classes/old/q.yml:
        to: classes/new/q.yml
      nodes/n.yml: |
        classes: [new.p]
  wrong:
  - name: a class that nothing includes is missed
    edit:
      classes/old/p.yml:
        to: classes/new/p.yml
      nodes/n.yml: |
        classes: [new.p]

- name: a relative include
  files:
    classes/site/a.yml: |
      classes: [.b]
    classes/site/b.yml: |
      parameters: {x: 1}
    classes/other/b.yml: |
      parameters: {x: 2}
  step: '{move-class: site.a, to: other.a}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml:
        to: classes/other/a.yml
        text: |
          classes: [site.b]
  wrong:
  - name: it comes to mean another class
    edit:
      classes/site/a.yml:
        to: classes/other/a.yml
    says: '`x` would be `2`'

- name: a stored list
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/master.yml: |
      parameters: {role: old, reclass: {storage: {node: {web: {name: web, domain: lab, classes: [old]}}}}}
  step: '{move-class: old, to: new}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/master.yml: |
        parameters: {role: old, reclass: {storage: {node: {web: {name: web, domain: lab, classes: [new]}}}}}
      classes/old.yml:
        to: classes/new.yml
  wrong:
  - name: it is missed
    edit:
      classes/old.yml:
        to: classes/new.yml
  - name: a string that is only data follows
    edit:
      classes/master.yml: |
        parameters: {role: new, reclass: {storage: {node: {web: {name: web, domain: lab, classes: [new]}}}}}
      classes/old.yml:
        to: classes/new.yml
    says: '`role`'

- name: a stored name that is only data
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [old], params: {role: old}}}}}}
  step: '{move-class: old, to: new}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [new], params: {role: old}}}}}}
      classes/old.yml:
        to: classes/new.yml
  wrong:
  - name: it follows
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [new], params: {role: new}}}}}}
      classes/old.yml:
        to: classes/new.yml
    says: role

- name: a computed include
  files:
    classes/old.yml: |
      parameters: {x: 1}
    classes/base.yml: |
      parameters: {pick: old}
    nodes/n.yml: |
      classes: [base, '${pick}']
  step: '{move-class: old, to: new}'
  keys: ['']
  wrong:
  - name: it breaks
    edit:
      classes/old.yml:
        to: classes/new.yml
    says: would fail
  - name: its value follows
    edit:
      classes/old.yml:
        to: classes/new.yml
      classes/base.yml: |
        parameters: {pick: new}
    says: '`pick`'

- name: an include that is passed over
  files:
    reclass-config.yml: |
      ignore_class_notfound: true
    classes/old.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [old]
  step: '{move-class: old, to: new}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/old.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: [new]
  wrong:
  - name: it is missed
    edit:
      classes/old.yml:
        to: classes/new.yml

- name: a missing include of the new name
  files:
    reclass-config.yml: |
      ignore_class_notfound: true
    classes/old.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [old]
    nodes/m.yml: |
      classes: [new]
      parameters: {name: db}
  step: '{move-class: old, to: new}'
  keys: ['']
  wrong:
  - name: the class reaches another node
    edit:
      classes/old.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: [new]

- name: a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{move-class: vendor.v, to: new}'
  keys: ['']
  wrong:
  - name: it moves
    edit:
      classes/vendor/v.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: [new]

- name: a read-only folder
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {y: 1}
    classes/old.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [old]
  step: '{move-class: old, to: vendor.new}'
  keys: ['']
  wrong:
  - name: the class moves into it
    edit:
      classes/old.yml:
        to: classes/vendor/new.yml
      nodes/n.yml: |
        classes: [vendor.new]
    says: a read-only file would be written

- name: an include in a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      classes: [old]
    classes/old.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{move-class: old, to: new}'
  keys: ['']
  wrong:
  - name: it is left behind
    edit:
      classes/old.yml:
        to: classes/new.yml
    says: would fail
  - name: it is edited
    edit:
      classes/old.yml:
        to: classes/new.yml
      classes/vendor/v.yml: |
        classes: [new]

- name: except
  files:
    classes/old.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [old]
  step: '{move-class: old, to: new, except: nodes/**}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/old.yml:
        to: classes/new.yml
      nodes/n.yml: |
        classes: [new]
  wrong:
  - name: an include in it is left behind
    edit:
      classes/old.yml:
        to: classes/new.yml
    says: would fail

- name: a class whose file is in except
  files:
    classes/old/p.yml: |
      parameters: {x: 1}
    classes/old/q.yml: |
      parameters: {x: 2}
  step: '{move-class: "old.*", to: "new.*", except: classes/old/q.yml}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/old/p.yml:
        to: classes/new/p.yml
  wrong:
  - name: it moves
    edit:
      classes/old/p.yml:
        to: classes/new/p.yml
      classes/old/q.yml:
        to: classes/new/q.yml

- name: a folder with its init.yml, beside a longer name
  files:
    classes/old/init.yml: ''
    classes/older.yml: ''
  step: '{move-class: old.*, to: new.*}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/old/init.yml:
        to: classes/new/init.yml
  wrong:
  - name: the longer name moves too
    edit:
      classes/old/init.yml:
        to: classes/new/init.yml
      classes/older.yml:
        to: classes/newer.yml

- name: an include that no view has
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      classes: [old]
    classes/old.yml: ''
  step: '{move-class: old, to: new}'
  keys: ['']
  wrong:
  - name: it keeps the old name
    edit:
      classes/old.yml:
        to: classes/new.yml
    says: classes/vendor/v.yml

- name: an accepted renaming of a cluster
  files: &cluster
    classes/cluster/a/init.yml: |
      parameters: {_param: {cluster_name: a, site: a}}
    classes/cluster/a/web.yml: |
      parameters: {x: 1}
    classes/twin.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [cluster.a, 'cluster.${_param:cluster_name}.web']
  step: '{move-class: cluster.a.*, to: cluster.b.*, effects: accept}'
  keys: ['']
  right:
  - name: what reclint does
    edit: &renamed
      classes/cluster/a/init.yml: &new-name
        to: classes/cluster/b/init.yml
        text: |
          parameters: {_param: {cluster_name: b, site: a}}
      classes/cluster/a/web.yml: &web-moves
        to: classes/cluster/b/web.yml
      nodes/n.yml: &node-follows |
        classes: [cluster.b, 'cluster.${_param:cluster_name}.web']
    proves: ['n; _param:cluster_name differs', cluster.a, cluster.a.web]
  wrong:
  - name: the name stays
    edit:
      classes/cluster/a/init.yml: {to: classes/cluster/b/init.yml}
      classes/cluster/a/web.yml: *web-moves
      nodes/n.yml: *node-follows
    says: class `cluster.a.web` does not exist
  - name: another value with the name changes too
    edit:
      classes/cluster/a/init.yml:
        to: classes/cluster/b/init.yml
        text: |
          parameters: {_param: {cluster_name: b, site: b}}
      classes/cluster/a/web.yml: *web-moves
      nodes/n.yml: *node-follows
    says: _param:site
  - name: the computed name is written out
    edit:
      classes/cluster/a/init.yml: *new-name
      classes/cluster/a/web.yml: *web-moves
      nodes/n.yml: |
        classes: [cluster.b, cluster.b.web]
  - name: an equal class takes the place of the computed one
    edit:
      classes/cluster/a/init.yml: *new-name
      classes/cluster/a/web.yml: *web-moves
      nodes/n.yml: |
        classes: [cluster.b, twin]
    says: the classes, applications or environment

- name: a renaming of a cluster that is not accepted
  files: *cluster
  step: '{move-class: cluster.a.*, to: cluster.b.*}'
  keys: ['']
  wrong:
  - name: the name changes
    edit: *renamed
    says: _param:cluster_name

- name: a name that no include depends on
  files:
    classes/cluster/a/init.yml: |
      parameters: {_param: {cluster_name: a}}
    classes/cluster/a/web.yml: '{}'
    nodes/n.yml: |
      parameters: {_param: {cluster_name: a}}
    nodes/kept.yml: |
      parameters:
        _param:
          cluster_name: a  # reclint: ignore[own]
  step: '{move-class: cluster.a.*, to: cluster.b.*, effects: accept}'
  keys: ['']
  right:
  - name: each definition follows but the one that is ignored
    edit:
      classes/cluster/a/init.yml: &only-name
        to: classes/cluster/b/init.yml
        text: |
          parameters: {_param: {cluster_name: b}}
      classes/cluster/a/web.yml: *web-moves
      nodes/n.yml: &node-name |
        parameters: {_param: {cluster_name: b}}
  wrong:
  - name: a node keeps the old name
    edit:
      classes/cluster/a/init.yml: *only-name
      classes/cluster/a/web.yml: *web-moves
    says: '`_param:cluster_name` in nodes/n.yml'
  - name: a node gets a third name
    edit:
      classes/cluster/a/init.yml: *only-name
      classes/cluster/a/web.yml: *web-moves
      nodes/n.yml: |
        parameters: {_param: {cluster_name: c}}
  - name: the ignored one follows
    edit:
      classes/cluster/a/init.yml: *only-name
      classes/cluster/a/web.yml: *web-moves
      nodes/n.yml: *node-name
      nodes/kept.yml: |
        parameters:
          _param:
            cluster_name: b  # reclint: ignore[own]
  - name: the name changes although a class stays behind
    edit:
      classes/cluster/a/init.yml: *only-name
      nodes/n.yml: *node-name
    skipped: [{path: classes/cluster/a/web.yml, key: ''}]

- name: a derived node of a renamed cluster
  files:
    classes/cluster/a/infra/config.yml: |
      parameters:
        reclass: {storage: {node: {web: {name: web, classes: [role], params: {site: '${_param:cluster_name}'}}}}}
    classes/role.yml: |
      parameters: {sizes: {a: 1}, size: '${sizes:${_param:site}}'}
  step: '{move-class: cluster.a.*, to: cluster.b.*, effects: accept}'
  keys: ['']
  wrong:
  - name: it fails under its new name
    edit:
      classes/cluster/a/infra/config.yml: {to: classes/cluster/b/infra/config.yml}
    says: in derived node `web.a.local`

- name: a wildcard in the middle, and a computed name that a master gives to a node with a file
  files:
    classes/cluster/a/old.yml: '{}'
    nodes/web.local.yml: '{}'
    nodes/cfg.local.yml: |
      parameters:
        _param: {cluster_name: a}
        reclass: {storage: {node: {web: {name: web, classes: [cluster.<<node_cluster>>.old]}}}}
  step: '{move-class: cluster.*.old, to: cluster.$1.new}'
  keys: ['']
  right:
  - name: what reclint does
    edit:
      classes/cluster/a/old.yml: {to: classes/cluster/a/new.yml}
      nodes/cfg.local.yml: |
        parameters:
          _param: {cluster_name: a}
          reclass: {storage: {node: {web: {name: web, classes: [cluster.<<node_cluster>>.new]}}}}
  wrong:
  - name: the computed name stays
    edit:
      classes/cluster/a/old.yml: {to: classes/cluster/a/new.yml}
    says: and so lose `cluster.a.old`
  - name: the wildcard is filled with something else
    edit:
      classes/cluster/a/old.yml: {to: classes/cluster/b/new.yml}
      nodes/cfg.local.yml: |
        parameters:
          _param: {cluster_name: a}
          reclass: {storage: {node: {web: {name: web, classes: [cluster.b.new]}}}}

- name: accepted effects, and a computed name that may lead nowhere
  files:
    reclass-config.yml: 'ignore_class_notfound: true'
    classes/role/web.yml: 'applications: [web]'
    classes/base.yml: 'parameters: {role: web}'
    nodes/n.yml: |
      classes: [base, 'role.${role}']
  step: '{move-class: role.web, to: role.www, effects: accept}'
  keys: ['']
  wrong:
  - name: the node loses the class without an error
    edit:
      classes/role/web.yml: {to: classes/role/www.yml}
    says: the classes, applications or environment
