# Edits for `set` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a plain change
  files:
    classes/a.yml: |
      classes: [base]
      parameters: {release: old, port: 80}
    classes/base.yml: |
      parameters: {x: 1}
  step: '{set: release, value: new}'
  keys: [release, port]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {release: new, port: 80}
  wrong:
  - name: another value
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {release: newer, port: 80}
    says: would be `newer` instead of `new`
  - name: another key too
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {release: new, port: new}
    says: '`port` is not a key of this step'
  - name: the key goes
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {port: 80}
  - name: an include goes
    edit:
      classes/a.yml: |
        parameters: {release: new, port: 80}
    says: '`classes'
  - name: the key gains a prefix
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {~release: new, port: 80}
  - name: the key is written twice
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {release: new, release: new, port: 80}
    says: written twice
  - name: a file without the key gets it
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {release: new, port: 80}
      classes/base.yml: |
        parameters: {x: 1, release: new}
    says: not a key of this step
  - name: the text does not parse
    edit:
      classes/a.yml: |
        parameters: {
    says: would not parse
  - name: a section that reclass does not read appears
    edit:
      classes/a.yml: |
        classes: [base]
        notes: x
        parameters: {release: new, port: 80}

- name: from
  files:
    classes/a.yml: |
      parameters: {release: old}
    classes/b.yml: |
      parameters: {release: pinned}
  step: '{set: release, from: old, value: new}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {release: new}
  wrong:
  - name: another old value is changed
    edit:
      classes/a.yml: |
        parameters: {release: new}
      classes/b.yml: |
        parameters: {release: new}
    says: not a key of this step

- name: a key with a prefix
  files:
    classes/a.yml: |
      parameters: {~web: {~hosts: [a]}}
  step: '{set: "web:hosts", value: [b]}'
  keys: ['web:hosts']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {~web: {~hosts: [b]}}
  wrong:
  - name: the prefix goes
    edit:
      classes/a.yml: |
        parameters: {~web: {hosts: [b]}}
  - name: the prefix of the parent goes
    edit:
      classes/a.yml: |
        parameters: {web: {~hosts: [b]}}

- name: a typed value
  files:
    classes/a.yml: |
      parameters: {version: x}
  step: '{set: version, value: "1.10"}'
  keys: [version]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {version: "1.10"}
  wrong:
  - name: it loses its quotes
    edit:
      classes/a.yml: |
        parameters: {version: 1.10}

- name: a selector
  files:
    classes/a.yml: |
      parameters: {l: [{name: a, v: 1}, {name: b, v: 2}]}
  step: '{set: "l:[name=a]:v", value: 9}'
  keys: ['l:0:v', 'l:1:v']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {l: [{name: a, v: 9}, {name: b, v: 2}]}
  wrong:
  - name: another item too
    edit:
      classes/a.yml: |
        parameters: {l: [{name: a, v: 9}, {name: b, v: 9}]}
    says: not a key of this step

- name: a selector beside a number
  files:
    classes/a.yml: |
      parameters: {l: [{id: 1, v: 1}, {id: 2, v: 3}]}
  step: '{set: "l:[id=1]:v", value: 9}'
  keys: ['l:0:v', 'l:1:v']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {l: [{id: 1, v: 9}, {id: 2, v: 3}]}
  wrong:
  - name: another item too
    edit:
      classes/a.yml: |
        parameters: {l: [{id: 1, v: 9}, {id: 2, v: 9}]}

- name: a selector at any depth
  files:
    classes/a.yml: |
      parameters: {x: {l: [{name: a, v: 1}, {name: b, v: 2}]}}
  step: '{set: "**:[name=a]:v", value: 9}'
  keys: ['x:l:0:v', 'x:l:1:v']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {x: {l: [{name: a, v: 9}, {name: b, v: 2}]}}
  wrong:
  - name: another item too
    edit:
      classes/a.yml: |
        parameters: {x: {l: [{name: a, v: 9}, {name: b, v: 9}]}}

- name: a value that cannot be merged
  files:
    classes/a.yml: |
      parameters: {hosts: x}
    nodes/n.yml: |
      classes: [a]
      parameters: {hosts: y}
  step: '{set: hosts, value: [x], paths: classes/a.yml}'
  keys: [hosts]
  wrong:
  - name: a node fails
    edit:
      classes/a.yml: |
        parameters: {hosts: [x]}
    says: would fail

- name: a reference to nothing
  files:
    classes/a.yml: |
      parameters: {url: x}
    nodes/n.yml: |
      classes: [a]
  step: '{set: url, value: "${unset}"}'
  keys: [url]
  wrong:
  - name: a node fails
    edit:
      classes/a.yml: |
        parameters: {url: '${unset}'}
    says: '`${unset}` is not defined'

- name: a reference that a class leaves open
  files:
    classes/a.yml: |
      parameters: {url: x}
  step: '{set: url, value: "${host}"}'
  keys: [url]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {url: "${host}"}
  wrong:
  - name: another reference
    edit:
      classes/a.yml: |
        parameters: {url: '${other}'}

- name: a block that a class reads from
  files:
    classes/a.yml: |
      parameters: {web: {port: 80}, url: '${web:port}'}
  step: '{set: web, value: 1}'
  keys: [web]
  wrong:
  - name: the reference breaks
    edit:
      classes/a.yml: |
        parameters: {web: 1, url: '${web:port}'}
    says: would fail

- name: a block that a part of a node reads from
  files:
    classes/a.yml: |
      parameters: {web: {port: 80}, url: '${web:port}'}
    nodes/n.yml: |
      classes: [a]
      parameters: {web: {port: 81}}
  step: '{set: web, value: {}, paths: classes/a.yml}'
  keys: [web]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {}, url: '${web:port}'}
  wrong:
  - name: the reader goes
    edit:
      classes/a.yml: |
        parameters: {web: {}}

- name: a value that an include is computed from
  files:
    classes/base.yml: |
      parameters: {pick: a}
    classes/a.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      classes: [base, '${pick}']
  step: '{set: pick, value: gone}'
  keys: [pick]
  wrong:
  - name: the class is missing
    edit:
      classes/base.yml: |
        parameters: {pick: gone}
    says: class `gone` does not exist

- name: a value that a query reads
  files:
    nodes/n.yml: |
      exports: {address: '${address}'}
      parameters: {address: x}
    classes/a.yml: |
      parameters: {peers: '$[ exports:address ]'}
    nodes/m.yml: |
      classes: [a]
      parameters: {peers: {n: y}}
  step: '{set: address, value: [x]}'
  keys: [address]
  wrong:
  - name: another node fails
    edit:
      nodes/n.yml: |
        exports: {address: '${address}'}
        parameters: {address: [x]}
    says: node `m`

- name: a stream of documents
  files:
    reclint.yml: |
      documents: [app.*]
    app.yml: |
      release: a
      ---
      release: b
      ---
      x: 1
  step: '{set: release, value: new}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      app.yml: |
        release: new
        ---
        release: new
        ---
        x: 1
  wrong:
  - name: one document is missed
    edit:
      app.yml: |
        release: new
        ---
        release: b
        ---
        x: 1
  - name: a document without the key gets it
    edit:
      app.yml: |
        release: new
        ---
        release: new
        ---
        x: 1
        release: new

- name: a prefix in a document
  files:
    reclint.yml: |
      documents: [app.*]
    app.yml: |
      ~release: a
      x: 1
  step: '{set: release, value: new}'
  keys: [release]
  wrong:
  - name: it is taken for the key
    edit:
      app.yml: |
        ~release: new
        x: 1
    says: not a key of this step

- name: every file
  files:
    classes/a.yml: |
      parameters: {release: old}
    classes/b.yml: |
      parameters: {release: old}
  step: '{set: release, value: new}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {release: new}
      classes/b.yml: |
        parameters: {release: new}
  - name: the missed file is reported
    edit:
      classes/a.yml: |
        parameters: {release: new}
    skipped: [{path: classes/b.yml, key: release}]
  wrong:
  - name: one file is missed
    edit:
      classes/a.yml: |
        parameters: {release: new}
  - name: the missed file is not the one that is reported
    edit:
      classes/a.yml: |
        parameters: {release: new}
    skipped: [{path: classes/a.yml, key: release}]
  - name: another file changes too
    edit:
      classes/a.yml: |
        parameters: {release: new}
      classes/b.yml: |
        parameters: {release: new}
        applications: [extra]

- name: paths and except
  files:
    classes/site/a.yml: |
      parameters: {release: old}
    classes/site/lab.yml: |
      parameters: {release: old}
    classes/other.yml: |
      parameters: {release: old}
  step: '{set: release, value: new, paths: classes/site/**, except: classes/site/lab.yml}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        parameters: {release: new}
  wrong:
  - name: a file outside paths is edited
    edit:
      classes/site/a.yml: |
        parameters: {release: new}
      classes/other.yml: |
        parameters: {release: new}
  - name: a file in except is edited
    edit:
      classes/site/a.yml: |
        parameters: {release: new}
      classes/site/lab.yml: |
        parameters: {release: new}

- name: a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/a.yml: |
      parameters: {release: old}
    classes/vendor/v.yml: |
      parameters: {release: old}
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{set: release, value: new}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {release: new}
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        parameters: {release: new}
      classes/vendor/v.yml: |
        parameters: {release: new}

- name: an inline ignore
  files:
    classes/a.yml: |
      parameters: {release: old}
    classes/b.yml: |
      parameters:
        release: old  # reclint: ignore[own]
    classes/c.yml: |
      parameters:
        release: old  # reclint: ignore[other]
  step: '{set: release, value: new}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {release: new}
      classes/c.yml: |
        parameters:
          release: new  # reclint: ignore[other]
  wrong:
  - name: the ignored line is edited
    edit:
      classes/a.yml: |
        parameters: {release: new}
      classes/c.yml: |
        parameters:
          release: new  # reclint: ignore[other]
      classes/b.yml: |
        parameters:
          release: new  # reclint: ignore[own]
  - name: an ignore of another rule is obeyed
    edit:
      classes/a.yml: |
        parameters: {release: new}

- name: when
  files:
    classes/a.yml: |
      parameters: {release: old}
    classes/b.yml: |
      parameters: {release: old}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [b]
      parameters: {site: south}
  step: '{set: release, value: new, when: {site: north}}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {release: new}
  wrong:
  - name: a file for which it does not hold is edited
    edit:
      classes/a.yml: |
        parameters: {release: new}
      classes/b.yml: |
        parameters: {release: new}
  - name: only the wrong file is edited
    edit:
      classes/b.yml: |
        parameters: {release: new}

- name: views that disagree on when
  files:
    classes/a.yml: |
      parameters: {release: old}
    classes/shared.yml: |
      parameters: {release: old}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: south}
    nodes/k.yml: |
      classes: [shared]
      parameters: {site: north}
  step: '{set: release, value: new, when: {site: north}}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {release: new}
    skipped: [{path: classes/shared.yml, key: release}]
  wrong:
  - name: the shared file is edited
    edit:
      classes/a.yml: |
        parameters: {release: new}
      classes/shared.yml: |
        parameters: {release: new}

- name: the name of a derived node
  files:
    classes/base.yml: |
      parameters: {x: 1}
    classes/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base]}}}}}
  step: '{set: "reclass:storage:node:web:name", value: shop}'
  keys: ['reclass:storage:node:web:name']
  right:
  - name: what reclint does
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: shop, domain: lab, classes: [base]}}}}}
  wrong:
  - name: the domain changes too
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: shop, domain: org, classes: [base]}}}}}

- name: the name of a derived node that fails
  files:
    classes/base.yml: |
      parameters: {x: '${unset}'}
    classes/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, domain: lab, classes: [base]}}}}}
  step: '{set: "reclass:storage:node:web:name", value: shop}'
  keys: ['reclass:storage:node:web:name']
  wrong:
  - name: a new node fails
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: shop, domain: lab, classes: [base]}}}}}
    says: the new derived node

- name: a class that nothing includes
  files:
    classes/a.yml: |
      parameters: {release: old}
  step: '{set: release, value: new}'
  keys: [release]
  wrong:
  - name: the file moves too
    edit:
      classes/a.yml:
        to: classes/a.yaml
        text: |
          parameters: {release: new}
    says: the file would move

- name: a condition that no view can answer
  files:
    classes/a.yml: |
      parameters: {release: old}
  step: '{set: release, value: new, when: {site: north}}'
  keys: [release]
  wrong:
  - name: the condition is taken to hold
    edit:
      classes/a.yml: |
        parameters: {release: new}
    says: '`when` does not hold'
    blames: release

- name: nodes that failed before
  files:
    classes/a.yml: |
      parameters: {release: old, url: '${host}'}
    nodes/failing.yml: |
      classes: [a]
    nodes/sound.yml: |
      classes: [a]
      parameters: {host: h}
  step: '{set: release, value: new}'
  keys: [release]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {release: new, url: '${host}'}
    proves: [failing; failed before; release differs, sound; release differs, a]

- name: the description of a derived node
  files:
    classes/web.yml: |
      parameters: {port: '${_param:port}'}
    classes/master.yml: |
      parameters: {reclass: {storage: {node: {web: {name: web, classes: [web], params: {port: 80}}}}}}
  step: '{set: "reclass:storage:node:web:params", value: {}}'
  keys: ['reclass:storage:node:web:params']
  wrong:
  - name: the node would fail, and its description is to blame
    edit:
      classes/master.yml: |
        parameters: {reclass: {storage: {node: {web: {name: web, classes: [web], params: {}}}}}}
    says: in derived node
    blames-file: classes/master.yml
