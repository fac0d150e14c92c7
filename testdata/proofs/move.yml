# Edits for `move` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a plain move
  files:
    classes/a.yml: |
      classes: [base]
      parameters: {old: 1, port: 80}
    classes/base.yml: |
      parameters: {zone: x}
    classes/extra.yml: |
      classes: []
    nodes/n.yml: |
      classes: [a]
  step: '{move: old, to: new}'
  keys: [old, port]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 1, port: 80}
  wrong:
  - name: the value changes
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 2, port: 80}
    says: '`new` would be `2` instead of `1`'
  - name: the type changes
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: '1', port: 80}
  - name: the value is lost
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {port: 80}
  - name: the old key stays
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {old: 1, new: 1, port: 80}
    says: would still set `old`
  - name: another destination
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {newer: 1, port: 80}
  - name: a neighbour goes
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 1}
    says: '`port` is not a key of this step'
  - name: a key appears
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 1, port: 80, more: 1}
    says: '`more`'
  - name: the new key is written twice
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 1, new: 1, port: 80}
    says: written twice
  - name: an empty class is included
    edit:
      classes/a.yml: |
        classes: [base, extra]
        parameters: {new: 1, port: 80}
    says: the classes, applications or environment
  - name: an application appears
    edit:
      classes/a.yml: |
        classes: [base]
        applications: [x]
        parameters: {new: 1, port: 80}
    says: the classes, applications or environment
  - name: an export appears
    edit:
      classes/a.yml: |
        classes: [base]
        exports: {x: 1}
        parameters: {new: 1, port: 80}
    says: the export `x`
  - name: the environment changes
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 1, port: 80}
      nodes/n.yml: |
        classes: [a]
        environment: dev
    says: the classes, applications or environment
  - name: the text does not parse
    edit:
      classes/a.yml: |
        parameters: {new: 1
    says: would not parse
  - name: the new key becomes a constant
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {=new: 1, port: 80}

- name: wrap
  files:
    classes/base.yml: |
      parameters: {ntp: {servers: [pool], poll: 6}}
    classes/site.yml: |
      classes: [base]
      parameters: {ntp: {server: own}}
  step: '{move: "ntp:server", to: "ntp:servers", wrap: list}'
  keys: ['ntp:server']
  right:
  - name: what reclint does
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {~servers: [own]}}
  wrong:
  - name: the earlier list is appended to
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {servers: [own]}}
    says: would be `[pool, own]` instead of `[own]`
  - name: another item
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {~servers: [other]}}
    says: would be `[other]` instead of `[own]`
  - name: not wrapped
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {~servers: own}}
    says: would be `own` instead of `[own]`
  - name: the value is lost
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {}}
    says: would be `[pool]` instead of `[own]`
  - name: the old key stays
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {~servers: [own], server: own}}
    says: would still set
  - name: an inherited neighbour changes
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {~servers: [own], poll: 7}}
    says: '`ntp:poll` would be `7` instead of `6`'
  - name: a reference to nothing
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {~servers: ['${gone}']}}
    says: would fail
  - name: the text does not parse
    edit:
      classes/site.yml: |
        classes: [base]
        parameters: {ntp: {~servers: [own}}
    says: would not parse

- name: wrap of a list
  files:
    classes/a.yml: |
      parameters: {old: [x]}
  step: '{move: old, to: new, wrap: list}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: [x]}
  wrong:
  - name: it is wrapped again
    edit:
      classes/a.yml: |
        parameters: {new: [[x]]}

- name: wrap beside a list that has the value
  files:
    classes/a.yml: |
      parameters: {old: x, new: [x, y]}
  step: '{move: old, to: new, wrap: list}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: [x, y]}
  wrong:
  - name: the other item is lost
    edit:
      classes/a.yml: |
        parameters: {new: [x]}
  - name: the item is repeated
    edit:
      classes/a.yml: |
        parameters: {new: [x, y, x]}

- name: wrap beside a list that lacks the value
  files:
    classes/a.yml: |
      parameters: {old: z, new: [x, y]}
  step: '{move: old, to: new, wrap: list}'
  keys: [old]
  wrong:
  - name: the list wins
    edit:
      classes/a.yml: |
        parameters: {new: [x, y]}
    says: disagree
  - name: the value wins
    edit:
      classes/a.yml: |
        parameters: {new: [z]}
    says: disagree

- name: map
  files:
    classes/a.yml: |
      parameters: {old: none}
    classes/b.yml: |
      parameters: {old: legacy}
    classes/c.yml: |
      parameters: {old: other}
  step: '{move: old, to: new, map: {none: [], legacy: modern}, wrap: list}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: []}
      classes/b.yml: |
        parameters: {new: modern}
      classes/c.yml: |
        parameters: {new: [other]}
  wrong:
  - name: a mapped value is only wrapped
    edit:
      classes/a.yml: |
        parameters: {new: [none]}
      classes/b.yml: |
        parameters: {new: modern}
      classes/c.yml: |
        parameters: {new: [other]}
  - name: a mapped value is wrapped too
    edit:
      classes/a.yml: |
        parameters: {new: []}
      classes/b.yml: |
        parameters: {new: [modern]}
      classes/c.yml: |
        parameters: {new: [other]}
  - name: another value is mapped
    edit:
      classes/a.yml: |
        parameters: {new: []}
      classes/b.yml: |
        parameters: {new: modern}
      classes/c.yml: |
        parameters: {new: modern}

- name: both keys in one file, equal
  files:
    classes/a.yml: |
      parameters: {old: 1, new: 1}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: 1}
  wrong:
  - name: both go
    edit:
      classes/a.yml: |
        parameters: {x: 1}

- name: both keys in one file, different
  files:
    classes/a.yml: |
      parameters: {old: 1, new: 2}
  step: '{move: old, to: new}'
  keys: [old]
  wrong:
  - name: the old one wins
    edit:
      classes/a.yml: |
        parameters: {new: 1}
    says: '`old` and `new` disagree'
  - name: the new one wins
    edit:
      classes/a.yml: |
        parameters: {new: 2}
    says: disagree

- name: both keys in one file, one list within the other
  files:
    classes/a.yml: |
      parameters: {old: [x], new: [x, y]}
  step: '{move: old, to: new}'
  keys: [old]
  wrong:
  - name: the longer one wins
    edit:
      classes/a.yml: |
        parameters: {new: [x, y]}
    says: disagree

- name: both keys in one file, the new one null
  files:
    classes/a.yml: |
      parameters: {old: 1, new: null}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: 1}
  wrong:
  - name: null wins
    edit:
      classes/a.yml: |
        parameters: {new: null}

- name: the old key in the later layer
  files:
    classes/base.yml: |
      parameters: {new: 1}
    classes/a.yml: |
      classes: [base]
      parameters: {old: 2}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 2}
  wrong:
  - name: the earlier value wins
    edit:
      classes/a.yml: |
        classes: [base]
    says: '`new` would be `1` instead of `2`'

- name: the new key in the later layer
  files:
    classes/base.yml: |
      parameters: {old: 1}
    classes/a.yml: |
      classes: [base]
      parameters: {new: 2}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/base.yml: |
        parameters: {new: 1}
  wrong:
  - name: the earlier value wins
    edit:
      classes/base.yml: |
        parameters: {new: 1}
      classes/a.yml: |
        classes: [base]
    says: '`new` would be `1` instead of `2`'

- name: maps merge
  files:
    classes/base.yml: |
      parameters: {new: {x: 1, y: 1}}
    classes/a.yml: |
      classes: [base]
      parameters: {old: {y: 2, z: 2}}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: {y: 2, z: 2}}
  wrong:
  - name: the block replaces
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {~new: {y: 2, z: 2}}
    says: '`new:x`'
  - name: the earlier entry wins
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: {z: 2}}
    says: '`new:y`'
  - name: an entry is lost
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: {y: 2}}
    says: '`new:z`'

- name: layers
  files:
    classes/base.yml: |
      parameters: {old: 1}
    classes/a.yml: |
      classes: [base]
      parameters: {old: 2}
    nodes/n.yml: |
      classes: [a]
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 2}
      classes/base.yml: |
        parameters: {new: 1}
  wrong:
  - name: the overridden one is missed
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 2}
    says: classes/base.yml would still set
  - name: the overriding one is missed
    edit:
      classes/base.yml: |
        parameters: {new: 1}
    says: classes/a.yml would still set
  - name: the overridden value changes
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 2}
      classes/base.yml: |
        parameters: {new: 3}

- name: lists of two layers
  files:
    classes/base.yml: |
      parameters: {old: [x]}
    classes/a.yml: |
      classes: [base]
      parameters: {old: [y]}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: [y]}
      classes/base.yml: |
        parameters: {new: [x]}
  wrong:
  - name: the later one replaces
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {~new: [y]}
      classes/base.yml: |
        parameters: {new: [x]}

- name: an emptied parent
  files:
    classes/a.yml: |
      parameters: {web: {tls: {port: 1}, name: x}, spare: {}}
  step: '{move: "web:tls:port", to: port}'
  keys: ['web:tls:port']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {port: 1, web: {name: x}, spare: {}}
  wrong:
  - name: the grandparent goes
    edit:
      classes/a.yml: |
        parameters: {spare: {}, port: 1}
  - name: another empty map goes
    edit:
      classes/a.yml: |
        parameters: {web: {name: x}, port: 1}
  - name: the parent is left null
    edit:
      classes/a.yml: |
        parameters: {web: {tls: null, name: x}, spare: {}, port: 1}

- name: into a child of the key
  files:
    classes/a.yml: |
      parameters:
        pkgs: [x]
  step: '{move: pkgs, to: "pkgs:names"}'
  keys: [pkgs]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters:
          pkgs:
            names: [x]
  wrong:
  - name: one level too deep
    edit:
      classes/a.yml: |
        parameters: {pkgs: {names: {names: [x]}}}
  - name: the value is lost
    edit:
      classes/a.yml: |
        parameters: {pkgs: {names: []}}

- name: wildcards
  files:
    classes/a.yml: |
      parameters: {app: {web: {log_level: 1}, db: {log_file: 2}, mq: {log_level: 3}}}
  step: '{move: "app:{web,db}:log_*", to: "app:$1:log:$2"}'
  keys: ['app:web:log_level', 'app:db:log_file', 'app:mq:log_level']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {app: {web: {log: {level: 1}}, db: {log: {file: 2}}, mq: {log_level: 3}}}
  wrong:
  - name: one match is missed
    edit:
      classes/a.yml: |
        parameters: {app: {web: {log: {level: 1}}, db: {log_file: 2}, mq: {log_level: 3}}}
  - name: a key that does not match moves
    edit:
      classes/a.yml: |
        parameters: {app: {web: {log: {level: 1}}, db: {log: {file: 2}}, mq: {log: {level: 3}}}}
    says: not a key of this step
  - name: the captures are mixed up
    edit:
      classes/a.yml: |
        parameters: {app: {web: {log: {file: 2}}, db: {log: {level: 1}}, mq: {log_level: 3}}}

- name: a copy by reference
  files:
    classes/a.yml: |
      parameters: {web: {old: 1}, copy: '${web}'}
  step: '{move: "*:old", to: "$1:new"}'
  keys: ['web:old']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {new: 1}, copy: '${web}'}
  wrong:
  - name: the copy keeps the old shape with another value
    edit:
      classes/a.yml: |
        parameters: {web: {new: 1}, copy: {old: 2}}
  - name: the copy is emptied
    edit:
      classes/a.yml: |
        parameters: {web: {new: 1}, copy: {}}

- name: references
  files:
    classes/a.yml: |
      parameters: {old: {x: 1}, twin: {x: 1}}
    classes/b.yml: |
      classes: [a]
      parameters: {url: 'h${old:x}'}
    nodes/n.yml: |
      classes: [b]
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: {x: 1}, twin: {x: 1}}
      classes/b.yml: |
        classes: [a]
        parameters: {url: 'h${new:x}'}
  wrong:
  - name: the reference stays
    edit:
      classes/a.yml: |
        parameters: {new: {x: 1}, twin: {x: 1}}
    says: '`url` in classes/b.yml would fail'
  - name: it points elsewhere
    edit:
      classes/a.yml: |
        parameters: {new: {x: 1}, twin: {x: 1}}
      classes/b.yml: |
        classes: [a]
        parameters: {url: 'h${new}'}
  - name: it is replaced by its value
    edit:
      classes/a.yml: |
        parameters: {new: {x: 1}, twin: {x: 1}}
      classes/b.yml: |
        classes: [a]
        parameters: {url: h1}
  - name: it points at an equal value
    edit:
      classes/a.yml: |
        parameters: {new: {x: 1}, twin: {x: 1}}
      classes/b.yml: |
        classes: [a]
        parameters: {url: 'h${twin:x}'}

- name: a reference that is open in its class
  files:
    classes/reader.yml: |
      parameters: {url: '${old}', all: ['${old:x}', '${older}']}
    nodes/n.yml: |
      classes: [reader]
      parameters: {old: {x: 1}, older: 2}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/reader.yml: |
        parameters: {url: '${new}', all: ['${new:x}', '${older}']}
      nodes/n.yml: |
        classes: [reader]
        parameters: {new: {x: 1}, older: 2}
  wrong:
  - name: it stays
    edit:
      nodes/n.yml: |
        classes: [reader]
        parameters: {new: {x: 1}, older: 2}
    says: would fail
  - name: a longer name follows too
    edit:
      classes/reader.yml: |
        parameters: {url: '${new}', all: ['${new:x}', '${newer}']}
      nodes/n.yml: |
        classes: [reader]
        parameters: {new: {x: 1}, older: 2}

- name: a reference in an export
  files:
    classes/a.yml: |
      exports: {x: '${old}'}
    nodes/n.yml: |
      classes: [a]
      parameters: {old: 1}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        exports: {x: '${new}'}
      nodes/n.yml: |
        classes: [a]
        parameters: {new: 1}
  wrong:
  - name: it stays
    edit:
      nodes/n.yml: |
        classes: [a]
        parameters: {new: 1}
    says: would fail
  - name: the export goes
    edit:
      classes/a.yml: |
        exports: {}
      nodes/n.yml: |
        classes: [a]
        parameters: {new: 1}
    says: the export

- name: a reference in a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {url: '${old}'}
    nodes/n.yml: |
      classes: [vendor.v]
      parameters: {old: 1}
  step: '{move: old, to: new}'
  keys: [old]
  wrong:
  - name: it is left behind
    edit:
      nodes/n.yml: |
        classes: [vendor.v]
        parameters: {new: 1}
    says: would fail
  - name: it is edited
    edit:
      nodes/n.yml: |
        classes: [vendor.v]
        parameters: {new: 1}
      classes/vendor/v.yml: |
        parameters: {url: '${new}'}

- name: a reference to a value that is wrapped
  files:
    classes/a.yml: |
      parameters: {old: x, url: '${old}'}
  step: '{move: old, to: new, wrap: list}'
  keys: [old]
  wrong:
  - name: it follows
    edit:
      classes/a.yml: |
        parameters: {new: [x], url: '${new}'}
    says: '`url`'

- name: a fault that was there
  files:
    nodes/n.yml: |
      parameters: {old: '${unset}', x: 1}
    classes/spare.yml: |
      parameters: {unused: 1}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: |
        parameters: {new: '${unset}', x: 1}
  wrong:
  - name: a second one joins it
    edit:
      nodes/n.yml: |
        parameters: {new: '${unset}', x: '${other}'}
    says: would fail

- name: a view with a file that does not parse
  files:
    classes/a.yml: |
      parameters: {old: 1}
    classes/bad.yml: |
      parameters: {
    nodes/n.yml: |
      classes: [a, bad]
  step: '{move: old, to: new}'
  keys: [old]
  wrong:
  - name: the sound file is edited
    edit:
      classes/a.yml: |
        parameters: {new: 1}
    says: nothing can be proven while classes/bad.yml

- name: an inherited value
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: 1}
    classes/a.yml: |
      classes: [vendor.v]
      parameters: {x: 1}
    classes/b.yml: |
      classes: [vendor.v]
      parameters: {x: 2}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {new: 1, x: 1}
      classes/b.yml: |
        classes: [vendor.v]
        parameters: {new: 1, x: 2}
  wrong:
  - name: another value is written
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {x: 1, new: 2}
      classes/b.yml: |
        classes: [vendor.v]
        parameters: {new: 1, x: 2}
  - name: one includer is missed
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {new: 1, x: 1}
  - name: the old key is overridden too
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {x: 1, new: 1, old: null}
      classes/b.yml: |
        classes: [vendor.v]
        parameters: {new: 1, x: 2}
    says: would still set
  - name: the read-only class is edited instead
    edit:
      classes/vendor/v.yml: |
        parameters: {new: 1}

- name: an inherited value that is overridden
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: 1}
    classes/a.yml: |
      classes: [vendor.v]
      parameters: {old: 2}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {new: 2}
  wrong:
  - name: the inherited value is written
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {new: 1}

- name: a read-only class with both keys
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: 1, new: 2}
    classes/a.yml: |
      classes: [vendor.v]
      parameters: {x: 1}
    classes/b.yml: |
      parameters: {old: 3}
    nodes/n.yml: |
      classes: [b, a]
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/b.yml: |
        parameters: {new: 3}
  wrong:
  - name: its old value is written
    edit:
      classes/b.yml: |
        parameters: {new: 3}
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {x: 1, new: 1}

- name: an ignored line beneath a moved one
  files:
    classes/base.yml: |
      parameters:
        old: 1  # reclint: ignore[own]
    classes/a.yml: |
      classes: [base]
      parameters: {old: 2}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 2}
  wrong:
  - name: the ignored value is carried over
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {new: 1}

- name: infer
  files:
    classes/a.yml: |
      parameters: {cache: {redis: {port: 1}}}
    classes/b.yml: |
      parameters: {cache: {memcached: {port: 1}}}
  step: '{move: "cache:backend", to: "cache:backends", wrap: list, infer: {from-child: {redis: redis, memcached: memcached}, unless: enabled}}'
  keys: ['cache:backend']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {cache: {backends: [redis], redis: {port: 1}}}
      classes/b.yml: |
        parameters: {cache: {backends: [memcached], memcached: {port: 1}}}
  wrong:
  - name: the other value
    edit:
      classes/a.yml: |
        parameters: {cache: {backends: [memcached], redis: {port: 1}}}
      classes/b.yml: |
        parameters: {cache: {backends: [memcached], memcached: {port: 1}}}
  - name: not wrapped
    edit:
      classes/a.yml: |
        parameters: {cache: {backends: redis, redis: {port: 1}}}
      classes/b.yml: |
        parameters: {cache: {backends: [memcached], memcached: {port: 1}}}
  - name: one file is missed
    edit:
      classes/a.yml: |
        parameters: {cache: {backends: [redis], redis: {port: 1}}}
  - name: the old key appears
    edit:
      classes/a.yml: |
        parameters: {cache: {backend: redis, backends: [redis], redis: {port: 1}}}
      classes/b.yml: |
        parameters: {cache: {backends: [memcached], memcached: {port: 1}}}

- name: nothing to infer
  files:
    classes/two.yml: |
      parameters: {cache: {redis: {port: 1}, memcached: {port: 2}}}
    classes/later.yml: |
      parameters: {cache: {redis: {enabled: true}}}
    classes/scalar.yml: |
      parameters: {cache: {redis: 1}}
    classes/has.yml: |
      parameters: {cache: {backends: [memcached], redis: {port: 1}}}
  step: '{move: "cache:backend", to: "cache:backends", wrap: list, infer: {from-child: {redis: redis, memcached: memcached}, unless: enabled}}'
  keys: ['cache:backend']
  wrong:
  - name: from one of two blocks
    edit:
      classes/two.yml: |
        parameters: {cache: {backends: [redis], redis: {port: 1}, memcached: {port: 2}}}
  - name: despite unless
    edit:
      classes/later.yml: |
        parameters: {cache: {backends: [redis], redis: {enabled: true}}}
  - name: from a scalar
    edit:
      classes/scalar.yml: |
        parameters: {cache: {backends: [redis], redis: 1}}
  - name: over the new key
    edit:
      classes/has.yml: |
        parameters: {cache: {backends: [redis], redis: {port: 1}}}

- name: spread
  files:
    classes/a.yml: |
      parameters: {cache: {backends: [redis, disk], size: 1}}
  step: '{move: "cache:backends", to: cache, spread: enabled}'
  keys: ['cache:backends']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {cache: {disk: {enabled: true}, size: 1, redis: {enabled: true}}}
  wrong:
  - name: a flag is missing
    edit:
      classes/a.yml: |
        parameters: {cache: {redis: {enabled: true}, size: 1}}
    says: would be on for [redis] instead of [disk, redis]
  - name: a flag is off
    edit:
      classes/a.yml: |
        parameters: {cache: {redis: {enabled: true}, disk: {enabled: false}, size: 1}}
    says: would be on for
  - name: a flag is not a boolean
    edit:
      classes/a.yml: |
        parameters: {cache: {redis: {enabled: true}, disk: {enabled: maybe}, size: 1}}
  - name: a stranger is on
    edit:
      classes/a.yml: |
        parameters: {cache: {redis: {enabled: true}, disk: {enabled: true}, tape: {enabled: true}, size: 1}}
    says: '`cache:tape'
  - name: a stranger is off
    edit:
      classes/a.yml: |
        parameters: {cache: {redis: {enabled: true}, disk: {enabled: true}, tape: {enabled: false}, size: 1}}
    says: '`cache:tape'
  - name: a block gains a key
    edit:
      classes/a.yml: |
        parameters: {cache: {redis: {enabled: true, x: 1}, disk: {enabled: true}, size: 1}}
    says: '`cache:redis'
  - name: a neighbour goes
    edit:
      classes/a.yml: |
        parameters: {cache: {redis: {enabled: true}, disk: {enabled: true}}}
    says: '`cache'

- name: spread over an earlier value
  files:
    classes/base.yml: |
      parameters: {cache: {backends: redis}}
    classes/a.yml: |
      classes: [base]
      parameters: {cache: {backends: disk}}
  step: '{move: "cache:backends", to: cache, spread: enabled}'
  keys: ['cache:backends']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {cache: {disk: {enabled: true}, redis: {enabled: false}}}
      classes/base.yml: |
        parameters: {cache: {redis: {enabled: true}}}
  wrong:
  - name: the earlier one stays on
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {cache: {disk: {enabled: true}}}
      classes/base.yml: |
        parameters: {cache: {redis: {enabled: true}}}
    says: would be on for [disk, redis] instead of [disk]
  - name: a class switches off what only others have
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {cache: {disk: {enabled: true}, redis: {enabled: false}}}
      classes/base.yml: |
        parameters: {cache: {redis: {enabled: true}, tape: {enabled: false}}}

- name: spread in a shared file
  files:
    classes/base.yml: |
      parameters: {cache: {backends: redis}}
    classes/a.yml: |
      parameters: {cache: {backends: disk}}
    nodes/n.yml: |
      classes: [base, a]
    nodes/m.yml: |
      classes: [a]
  step: '{move: "cache:backends", to: cache, spread: enabled}'
  keys: ['cache:backends']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {cache: {disk: {enabled: true}, redis: {enabled: false}}}
      classes/base.yml: |
        parameters: {cache: {redis: {enabled: true}}}
  wrong:
  - name: the value of the other view is on
    edit:
      classes/a.yml: |
        parameters: {cache: {disk: {enabled: true}, redis: {enabled: true}}}
      classes/base.yml: |
        parameters: {cache: {redis: {enabled: true}}}

- name: spread beneath a later flag that is off
  files:
    classes/base.yml: |
      parameters: {cache: {backends: [redis, disk]}}
    classes/a.yml: |
      classes: [base]
      parameters: {cache: {redis: {enabled: false}}}
  step: '{move: "cache:backends", to: cache, spread: enabled}'
  keys: ['cache:backends']
  right:
  - name: what reclint does
    edit:
      classes/base.yml: |
        parameters: {cache: {disk: {enabled: true}, redis: {enabled: true}}}
  wrong:
  - name: the later flag is switched on
    edit:
      classes/base.yml: |
        parameters: {cache: {disk: {enabled: true}, redis: {enabled: true}}}
      classes/a.yml: |
        classes: [base]
        parameters: {cache: {redis: {enabled: true}}}
    says: would be on for

- name: spread beneath a later flag that is on
  files:
    classes/base.yml: |
      parameters: {cache: {backends: redis}}
    classes/a.yml: |
      classes: [base]
      parameters: {cache: {disk: {enabled: true}}}
  step: '{move: "cache:backends", to: cache, spread: enabled, values: [redis, disk]}'
  keys: ['cache:backends']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {cache: {disk: {enabled: true}, redis: {enabled: false}}}
      classes/base.yml: |
        parameters: {cache: {redis: {enabled: true}}}
  wrong:
  - name: both are on
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {cache: {disk: {enabled: true}}}
      classes/base.yml: |
        parameters: {cache: {redis: {enabled: true}}}
    says: would be on for

- name: spread over an earlier flag
  files:
    classes/base.yml: |
      parameters: {cache: {redis: {enabled: false}}}
    classes/a.yml: |
      classes: [base]
      parameters: {cache: {backends: redis}}
  step: '{move: "cache:backends", to: cache, spread: enabled}'
  keys: ['cache:backends']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [base]
        parameters: {cache: {redis: {enabled: true}}}
  wrong:
  - name: the flag stays off
    edit:
      classes/a.yml: |
        classes: [base]
    says: would be on for [] instead of [redis]

- name: keys inside list items
  files:
    classes/a.yml: |
      parameters: {users: [{name: ann, uid: 1}, {name: bob, uid: 2}]}
  step: '{move: "users:[name=ann]:uid", to: "users:[name=ann]:id"}'
  keys: ['users:0:uid', 'users:1:uid']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {users: [{name: ann, id: 1}, {name: bob, uid: 2}]}
  wrong:
  - name: another item too
    edit:
      classes/a.yml: |
        parameters: {users: [{name: ann, id: 1}, {name: bob, id: 2}]}
    says: '`users:1:uid` is not a key of this step'
  - name: the value changes
    edit:
      classes/a.yml: |
        parameters: {users: [{name: ann, id: 3}, {name: bob, uid: 2}]}
  - name: the old key stays
    edit:
      classes/a.yml: |
        parameters: {users: [{name: ann, id: 1, uid: 1}, {name: bob, uid: 2}]}
  - name: the items swap
    edit:
      classes/a.yml: |
        parameters: {users: [{name: bob, uid: 2}, {name: ann, id: 1}]}

- name: blocks inside list items
  files:
    classes/a.yml: |
      parameters:
        l:
        - old:
            x: 1
          new:
            y: 2
        - old: 3
  step: '{move: "l:*:old", to: "l:$1:new"}'
  keys: ['l:0:old', 'l:1:old']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters:
          l:
          - new:
              x: 1
              y: 2
          - new: 3
  wrong:
  - name: the block replaces
    edit:
      classes/a.yml: |
        parameters: {l: [{new: {x: 1}}, {new: 3}]}
  - name: one item is missed
    edit:
      classes/a.yml: |
        parameters: {l: [{new: {x: 1, y: 2}}, {old: 3}]}

- name: wrap inside list items
  files:
    classes/a.yml: |
      parameters: {l: [{old: x, new: [x, y]}, {old: z}]}
  step: '{move: "l:*:old", to: "l:$1:new", wrap: list}'
  keys: ['l:0:old', 'l:1:old']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {l: [{new: [x, y]}, {new: [z]}]}
  wrong:
  - name: the list shrinks
    edit:
      classes/a.yml: |
        parameters: {l: [{new: [x]}, {new: [z]}]}
  - name: not wrapped
    edit:
      classes/a.yml: |
        parameters: {l: [{new: [x, y]}, {new: z}]}

- name: both keys inside a list item
  files:
    classes/a.yml: |
      parameters: {l: [{old: [z], new: [x]}]}
  step: '{move: "l:*:old", to: "l:$1:new"}'
  keys: ['l:0:old']
  wrong:
  - name: the new one wins
    edit:
      classes/a.yml: |
        parameters: {l: [{new: [x]}]}
  - name: the old one wins
    edit:
      classes/a.yml: |
        parameters: {l: [{new: [z]}]}

- name: a stream of documents
  files:
    reclint.yml: |
      documents: [app.*]
    app.yml: |
      kind: web
      old: 1
      ---
      kind: db
      old: 2
  step: '{move: old, to: new, when: {kind: web}}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      app.yml: |
        kind: web
        new: 1
        ---
        kind: db
        old: 2
  wrong:
  - name: when is ignored
    edit:
      app.yml: |
        kind: web
        new: 1
        ---
        kind: db
        new: 2
  - name: a document goes
    edit:
      app.yml: |
        kind: web
        new: 1
    says: would not parse as before
  - name: a document appears
    edit:
      app.yml: |
        kind: web
        new: 1
        ---
        kind: db
        old: 2
        ---
        x: 1
    says: would not parse as before
  - name: the other document changes
    edit:
      app.yml: |
        kind: web
        new: 1
        ---
        kind: db
        old: 3

- name: a JSON document
  files:
    reclint.yml: |
      documents: [app.*]
    app.json: |
      {"old": 1, "x": 2}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      app.json: |
        {"new": 1, "x": 2}
  wrong:
  - name: the number becomes a string
    edit:
      app.json: |
        {"new": "1", "x": 2}
  - name: it stops being JSON
    edit:
      app.json: |
        {new: 1, "x": 2}

- name: a template
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {% if tls %}
      old: {{ secure }}
      {% else %}
      old: 80
      {% endif %}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      app.sls: |
        {% if tls %}
        new: {{ secure }}
        {% else %}
        new: 80
        {% endif %}
  wrong:
  - name: one branch is missed
    edit:
      app.sls: |
        {% if tls %}
        new: {{ secure }}
        {% else %}
        old: 80
        {% endif %}
  - name: the condition changes
    edit:
      app.sls: |
        {% if ssl %}
        new: {{ secure }}
        {% else %}
        new: 80
        {% endif %}
    says: tags would change
  - name: an expression changes
    edit:
      app.sls: |
        {% if tls %}
        new: {{ plain }}
        {% else %}
        new: 80
        {% endif %}
  - name: a branch gets another value
    edit:
      app.sls: |
        {% if tls %}
        new: {{ secure }}
        {% else %}
        new: 81
        {% endif %}

- name: a template with a statement
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {% set port = 1 %}
      old: {{ port }}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      app.sls: |
        {% set port = 1 %}
        new: {{ port }}
  wrong:
  - name: the statement changes
    edit:
      app.sls: |
        {% set port = 2 %}
        new: {{ port }}
    says: tags would change
  - name: the statement goes
    edit:
      app.sls: |
        new: {{ port }}
    says: tags would change
  - name: the value rises above the statement
    edit:
      app.sls: |
        new: {{ port }}
        {% set port = 1 %}

- name: every file
  files:
    classes/a.yml: |
      parameters: {old: 1}
    classes/b.yml: |
      parameters: {old: 1}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: 1}
      classes/b.yml: |
        parameters: {new: 1}
  - name: the missed file is reported
    edit:
      classes/a.yml: |
        parameters: {new: 1}
    skipped: [{path: classes/b.yml, key: old}]
  wrong:
  - name: one file is missed
    edit:
      classes/a.yml: |
        parameters: {new: 1}
  - name: the missed file is not the one that is reported
    edit:
      classes/a.yml: |
        parameters: {new: 1}
    skipped: [{path: classes/a.yml, key: old}]
  - name: another file changes too
    edit:
      classes/a.yml: |
        parameters: {new: 1}
      classes/b.yml: |
        parameters: {new: 1}
        applications: [extra]

- name: paths and except
  files:
    classes/site/a.yml: |
      parameters: {old: 1}
    classes/site/lab.yml: |
      parameters: {old: 1}
    classes/other.yml: |
      parameters: {old: 1}
  step: '{move: old, to: new, paths: classes/site/**, except: classes/site/lab.yml}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        parameters: {new: 1}
  wrong:
  - name: a file outside paths is edited
    edit:
      classes/site/a.yml: |
        parameters: {new: 1}
      classes/other.yml: |
        parameters: {new: 1}
  - name: a file in except is edited
    edit:
      classes/site/a.yml: |
        parameters: {new: 1}
      classes/site/lab.yml: |
        parameters: {new: 1}

- name: a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/a.yml: |
      parameters: {old: 1}
    classes/vendor/v.yml: |
      parameters: {old: 1}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: 1}
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        parameters: {new: 1}
      classes/vendor/v.yml: |
        parameters: {new: 1}

- name: an inline ignore
  files:
    classes/a.yml: |
      parameters: {old: 1}
    classes/b.yml: |
      parameters:
        old: 1  # reclint: ignore[own]
    classes/c.yml: |
      parameters:
        old: 1  # reclint: ignore[other]
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: 1}
      classes/c.yml: |
        parameters:
          new: 1  # reclint: ignore[other]
  wrong:
  - name: the ignored line is edited
    edit:
      classes/a.yml: |
        parameters: {new: 1}
      classes/c.yml: |
        parameters:
          new: 1  # reclint: ignore[other]
      classes/b.yml: |
        parameters:
          new: 1  # reclint: ignore[own]
  - name: an ignore of another rule is obeyed
    edit:
      classes/a.yml: |
        parameters: {new: 1}

- name: when
  files:
    classes/a.yml: |
      parameters: {old: 1}
    classes/b.yml: |
      parameters: {old: 1}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [b]
      parameters: {site: south}
  step: '{move: old, to: new, when: {site: north}}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: 1}
  wrong:
  - name: a file for which it does not hold is edited
    edit:
      classes/a.yml: |
        parameters: {new: 1}
      classes/b.yml: |
        parameters: {new: 1}
  - name: only the wrong file is edited
    edit:
      classes/b.yml: |
        parameters: {new: 1}

- name: views that disagree on when
  files:
    classes/a.yml: |
      parameters: {old: 1}
    classes/shared.yml: |
      parameters: {old: 1}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: south}
    nodes/k.yml: |
      classes: [shared]
      parameters: {site: north}
  step: '{move: old, to: new, when: {site: north}}'
  keys: [old]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {new: 1}
    skipped: [{path: classes/shared.yml, key: old}]
  wrong:
  - name: the shared file is edited
    edit:
      classes/a.yml: |
        parameters: {new: 1}
      classes/shared.yml: |
        parameters: {new: 1}

- name: values of a template that hold tags
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {% set site_name = 1 %}
      old: {{ site_name | upper }}
      other: {{ port }}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: the value passes another one
    edit:
      app.sls: |
        {% set site_name = 1 %}
        other: {{ port }}
        new: {{ site_name | upper }}
  wrong:
  - name: the value rises above the statement
    edit:
      app.sls: |
        new: {{ site_name | upper }}
        {% set site_name = 1 %}
        other: {{ port }}
    says: move past the `set`

- name: two keys, one of which goes wrong
  files:
    classes/a.yml: |
      parameters: {old: {a: 1, b: 2}}
  step: '{move: "old:*", to: "new:$1"}'
  keys: ['old:a', 'old:b']
  wrong:
  - name: only that key is blamed
    edit:
      classes/a.yml: |
        parameters: {new: {a: 1, b: 3}}
    blames: old:b

- name: an inherited value beneath a mark of the later schema
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {cache: {backend: redis}}
    classes/a.yml: |
      classes: [vendor.v]
      parameters: {cache: {redis: {enabled: true}}}
    classes/own.yml: |
      parameters: {cache: {backend: redis}}
  step: '{move: "cache:backend", to: "cache:backends", wrap: list, infer: {from-child: {redis: redis}, unless: enabled}}'
  keys: ['cache:backend']
  right:
  - name: it needs no copy
    edit:
      classes/own.yml: |
        parameters: {cache: {backends: [redis]}}

- name: an inherited value beside a mark of the later schema
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {cache: {backend: redis, redis: {enabled: true}}}
    classes/a.yml: |
      classes: [vendor.v]
    classes/own.yml: |
      parameters: {cache: {backend: redis}}
  step: '{move: "cache:backend", to: "cache:backends", wrap: list, infer: {from-child: {redis: redis}, unless: enabled}}'
  keys: ['cache:backend']
  wrong:
  - name: the copy is missing
    edit:
      classes/own.yml: |
        parameters: {cache: {backends: [redis]}}
    says: classes/a.yml too

- name: an inherited value above a mark of the later schema
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/base.yml: |
      parameters: {cache: {redis: {enabled: true}}}
    classes/vendor/v.yml: |
      classes: [vendor.base]
      parameters: {cache: {backend: redis}}
    classes/a.yml: |
      classes: [vendor.v]
    classes/own.yml: |
      parameters: {cache: {backend: redis}}
  step: '{move: "cache:backend", to: "cache:backends", wrap: list, infer: {from-child: {redis: redis}, unless: enabled}}'
  keys: ['cache:backend']
  wrong:
  - name: the copy is missing
    edit:
      classes/own.yml: |
        parameters: {cache: {backends: [redis]}}
    says: classes/a.yml too

- name: blocks from which nothing is inferred
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      cache: {redis: {port: 1}}
      port: {{ port }}
    classes/left.yml: |
      parameters: {cache: {redis: {port: 1}}}
    classes/own.yml: |
      parameters: {cache: {backend: redis}}
  step: '{move: "cache:backend", to: "cache:backends", wrap: list, infer: {from-child: {redis: redis}, unless: enabled}, except: classes/left.yml}'
  keys: ['cache:backend']
  right:
  - name: a template, and a file in except
    edit:
      classes/own.yml: |
        parameters: {cache: {backends: [redis]}}

- name: spread of an inherited value
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: [redis]}
    classes/a.yml: |
      classes: [vendor.v]
    classes/own.yml: |
      parameters: {old: [redis]}
  step: '{move: old, to: cache, spread: enabled}'
  keys: [old]
  wrong:
  - name: the flag is missing
    edit:
      classes/own.yml: |
        parameters: {cache: {redis: {enabled: true}}}
    says: classes/a.yml too

- name: spread of an inherited value beneath a flag
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: [redis]}
    classes/a.yml: |
      classes: [vendor.v]
      parameters: {cache: {redis: {enabled: false}}}
    classes/own.yml: |
      parameters: {old: [redis]}
  step: '{move: old, to: cache, spread: enabled}'
  keys: [old]
  right:
  - name: it needs no other flag
    edit:
      classes/own.yml: |
        parameters: {cache: {redis: {enabled: true}}}

- name: spread of an inherited list that is empty
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: []}
    classes/a.yml: |
      classes: [vendor.v]
    classes/own.yml: |
      parameters: {old: [redis]}
  step: '{move: old, to: cache, spread: enabled}'
  keys: [old]
  right:
  - name: it needs no flag
    edit:
      classes/own.yml: |
        parameters: {cache: {redis: {enabled: true}}}

- name: an inherited value behind an ignored include
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: 1}
    classes/a.yml: |
      classes:
      - vendor.v  # reclint: ignore[own]
  step: '{move: old, to: new}'
  keys: [old]
  wrong:
  - name: it is copied all the same
    edit:
      classes/a.yml: |
        classes:
        - vendor.v  # reclint: ignore[own]
        parameters: {new: 1}
    says: an inline ignore

- name: inherited values that need no copy
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: {}}
    classes/a.yml: |
      classes: [vendor.v]
    classes/own.yml: |
      parameters: {old: {port: 1}}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: an empty map
    edit:
      classes/own.yml: |
        parameters: {new: {port: 1}}

- name: an inherited value that is read
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {old: 1}
    classes/a.yml: |
      classes: [vendor.v]
      parameters: {x: '${old}'}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: the reference may stay, since the old key does
    edit:
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {new: 1, x: '${old}'}

- name: into a child, with a reference and an inherited value elsewhere
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/vendor/v.yml: |
      parameters: {log: info}
    classes/a.yml: |
      classes: [vendor.v]
    classes/own.yml: |
      parameters: {log: debug, x: '${log}'}
  step: '{move: log, to: "log:level"}'
  keys: [log]
  right:
  - name: the reference follows, and the inherited value takes the new shape
    edit:
      classes/own.yml: |
        parameters: {log: {level: debug}, x: '${log:level}'}
      classes/a.yml: |
        classes: [vendor.v]
        parameters: {~log: {level: info}}
  wrong:
  - name: the inherited value keeps the old shape
    edit:
      classes/own.yml: |
        parameters: {log: {level: debug}, x: '${log:level}'}
    says: applies to `log` in classes/a.yml too

- name: into a child, on an ignored line
  files:
    classes/a.yml: |
      parameters:
        log: debug  # reclint: ignore[own]
  step: '{move: log, to: "log:level"}'
  keys: [log]
  wrong:
  - name: it moves all the same
    edit:
      classes/a.yml: |
        parameters:
          log: {level: debug}  # reclint: ignore[own]
    says: an inline ignore

- name: a constant
  files:
    classes/a.yml: |
      parameters: {=old: 1}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it stays one
    edit:
      classes/a.yml: |
        parameters: {=new: 1}

- name: a list item by its number, with a new key that is null
  files:
    classes/a.yml: |
      parameters: {hosts: [{old: 1, new: null}, {old: 2}]}
  step: '{move: "hosts:0:old", to: "hosts:0:new"}'
  keys: ['hosts:0:old']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {hosts: [{new: 1}, {old: 2}]}

- name: a list item by its number, to another number
  files:
    classes/a.yml: |
      parameters: {hosts: [{old: 1}, {old: 2}]}
  step: '{move: "hosts:0:old", to: "hosts:1:new"}'
  keys: ['hosts:0:old']
  wrong:
  - name: the value stays in its item
    edit:
      classes/a.yml: |
        parameters: {hosts: [{new: 1}, {old: 2}]}

- name: a wildcard that fills a part of a name
  files:
    classes/a.yml: |
      parameters: {old: {web: 1}}
  step: '{move: "old:*", to: "app_$1:$1_port"}'
  keys: ['old:web']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {app_web: {web_port: 1}}
  wrong:
  - name: the rest of the names is lost
    edit:
      classes/a.yml: |
        parameters: {web: {web: 1}}

- name: into a child, beside an earlier result
  files:
    classes/done.yml: |
      parameters: {log: {level: info}}
    classes/a.yml: |
      parameters: {log: debug}
    classes/b.yml: |
      parameters: {log: {file: x}}
  step: '{move: log, to: "log:level"}'
  keys: [log]
  right:
  - name: the earlier result stays
    edit:
      classes/a.yml: |
        parameters: {log: {level: debug}}
      classes/b.yml: |
        parameters: {log: {level: {file: x}}}
  wrong:
  - name: a block is taken for an earlier result
    edit:
      classes/a.yml: |
        parameters: {log: {level: debug}}
    says: classes/b.yml too

- name: all children into one of them
  files:
    classes/done.yml: |
      parameters: {app: {all: {web: 1, db: 2}}}
    classes/a.yml: |
      parameters: {app: {web: 1}}
    classes/b.yml: |
      parameters: {app: {web: 2}}
  step: '{move: "app:*", to: "app:all:$1"}'
  keys: ['app:web']
  right:
  - name: the container stays
    edit:
      classes/a.yml: |
        parameters: {app: {all: {web: 1}}}
      classes/b.yml: |
        parameters: {app: {all: {web: 2}}}

- name: blocks that imply nothing
  files:
    classes/later.yml: |
      parameters: {cache: {redis: {enabled: true}}}
    classes/both.yml: |
      parameters: {cache: {redis: {port: 1}, memcached: {port: 2}}}
  step: '{move: "cache:backend", to: "cache:backends", infer: {from-child: {redis: redis, memcached: memcached}, unless: enabled}}'
  keys: ['cache:backend']
  wrong:
  - name: a block of the later schema
    edit:
      classes/later.yml: |
        parameters: {cache: {backends: redis, redis: {enabled: true}}}
    skipped: [{path: classes/both.yml, key: 'cache:backend'}]
  - name: the last of two blocks that differ
    edit:
      classes/both.yml: |
        parameters: {cache: {backends: memcached, redis: {port: 1}, memcached: {port: 2}}}
    skipped: [{path: classes/later.yml, key: 'cache:backend'}]

- name: an entry of a derived node
  files:
    classes/master.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01: {name: web01, classes: [web], params: {address: a, port: 80}}
    classes/web.yml: |
      parameters:
        bind: ${_param:address}
  step: "{move: '_param:address', to: '_param:ip'}"
  keys: ['_param:address', 'reclass:storage:node:web01:params:address']
  right:
  - name: the entry and its reader move
    edit:
      classes/master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [web], params: {ip: a, port: 80}}
      classes/web.yml: |
        parameters:
          bind: ${_param:ip}
  wrong:
  - name: the entry is left behind
    edit:
      classes/web.yml: |
        parameters:
          bind: ${_param:ip}
  - name: the reader is left behind
    edit:
      classes/master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [web], params: {ip: a, port: 80}}
    says: would fail
  - name: the entry gets another name
    edit:
      classes/master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [web], params: {addr: a, port: 80}}
      classes/web.yml: |
        parameters:
          bind: ${_param:ip}
  - name: the entry gets another value
    edit:
      classes/master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [web], params: {ip: b, port: 80}}
      classes/web.yml: |
        parameters:
          bind: ${_param:ip}
    says: instead of `a`
  - name: the entry is copied
    edit:
      classes/master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [web], params: {address: a, ip: a, port: 80}}
      classes/web.yml: |
        parameters:
          bind: ${_param:ip}
    says: would still set
  - name: another entry is renamed too
    edit:
      classes/master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [web], params: {ip: a, listen: 80}}
      classes/web.yml: |
        parameters:
          bind: ${_param:ip}

- name: an entry of a node that is out of sight
  files:
    reclint.yml: |
      mount: system
    master.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01: {name: web01, classes: [system.web], params: {address: a, port: 80}}
    web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  step: "{move: '_param:address', to: '_param:ip'}"
  keys: ['_param:address', 'reclass:storage:node:web01:params:address']
  right:
  - name: the entry and the class move
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [system.web], params: {ip: a, port: 80}}
      web.yml: |
        parameters:
          _param: {ip: 0.0.0.0}
          bind: ${_param:ip}
  wrong:
  - name: the entry is left behind
    edit:
      web.yml: |
        parameters:
          _param: {ip: 0.0.0.0}
          bind: ${_param:ip}
    says: the step applies to `reclass:storage:node:web01:params:address`
  - name: the entry is left to a person, and the class moves all the same
    edit:
      web.yml: |
        parameters:
          _param: {ip: 0.0.0.0}
          bind: ${_param:ip}
    skipped: [{path: master.yml, key: 'reclass:storage:node:web01:params:address'}]
    says: the Salt master would still make `_param:address`
  - name: the class is left to a person, and the entry moves all the same
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [system.web], params: {ip: a, port: 80}}
    skipped: [{path: web.yml, key: '_param:address'}]
    says: web.yml would still read `_param:address`
  - name: a wrong entry takes the new name
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [system.web], params: {address: a, ip: 80}}
      web.yml: |
        parameters:
          _param: {ip: 0.0.0.0}
          bind: ${_param:ip}

- name: an entry of a node whose classes are unknown
  files:
    reclint.yml: |
      mount: system
    master.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01: {name: web01, classes: ['${_param:role}'], params: {address: a, port: 80}}
    web.yml: |
      parameters:
        bind: ${_param:address}
  step: "{move: '_param:address', to: '_param:ip'}"
  keys: ['_param:address', 'reclass:storage:node:web01:params:address']
  right:
  - name: the entry and a class that may be its reader move
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: ['${_param:role}'], params: {ip: a, port: 80}}
      web.yml: |
        parameters:
          bind: ${_param:ip}
  wrong:
  - name: that class is left behind
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: ['${_param:role}'], params: {ip: a, port: 80}}
    says: web.yml would still read

- name: a destination that no entry can express
  files:
    reclint.yml: |
      mount: system
    master.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01: {name: web01, classes: [system.web], params: {address: a, port: 80}}
    web.yml: |
      parameters:
        _param: {address: 0.0.0.0}
        bind: ${_param:address}
  step: "{move: '_param:address', to: '_param:net:ip'}"
  keys: ['_param:address', 'reclass:storage:node:web01:params:address']
  wrong:
  - name: the entry is left to a person, and the class moves
    edit:
      web.yml: |
        parameters:
          _param: {net: {ip: 0.0.0.0}}
          bind: ${_param:net:ip}
    skipped: [{path: master.yml, key: 'reclass:storage:node:web01:params:address'}]
    says: the Salt master would still make
  - name: the entry moves deeper
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [system.web], params: {net: {ip: a}, port: 80}}
      web.yml: |
        parameters:
          _param: {net: {ip: 0.0.0.0}}
          bind: ${_param:net:ip}
    says: is not a key of this step

- name: when asks about the classes of an entry
  files:
    reclint.yml: |
      mount: system
    master.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01: {name: web01, classes: [system.web], params: {address: a}}
              db01: {name: db01, classes: [system.db], params: {address: b}}
    web.yml: |
      parameters: {role: web}
    db.yml: |
      parameters: {role: db}
  step: "{move: '_param:address', to: '_param:ip', when: {role: web}}"
  keys: ['reclass:storage:node:web01:params:address', 'reclass:storage:node:db01:params:address']
  right:
  - name: the entry of the web host moves
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [system.web], params: {ip: a}}
                db01: {name: db01, classes: [system.db], params: {address: b}}
  wrong:
  - name: both move
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [system.web], params: {ip: a}}
                db01: {name: db01, classes: [system.db], params: {ip: b}}
    says: '`when` does not hold'
  - name: the other one moves
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              node:
                web01: {name: web01, classes: [system.web], params: {address: a}}
                db01: {name: db01, classes: [system.db], params: {ip: b}}

- name: a read-only entry
  files:
    reclint.yml: |
      read-only: [classes/system]
    classes/system/storage.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01: {name: web01, classes: [web], params: {address: a, port: 80}}
    classes/master.yml: |
      classes: [system.storage]
    classes/web.yml: |
      parameters:
        _param: {address: a}
  step: "{move: '_param:address', to: '_param:ip'}"
  keys: ['_param:address', 'reclass:storage:node:web01:params:address']
  right:
  - name: its includer gets a copy
    edit:
      classes/master.yml: |
        classes: [system.storage]
        parameters:
          reclass: {storage: {node: {web01: {params: {ip: a}}}}}
      classes/web.yml: |
        parameters:
          _param: {ip: a}
  wrong:
  - name: there is no copy, and the default happens to be the same
    edit:
      classes/web.yml: |
        parameters:
          _param: {ip: a}
    says: the step applies to `reclass:storage:node:web01:params:address`
  - name: the copy has another value
    edit:
      classes/master.yml: |
        classes: [system.storage]
        parameters:
          reclass: {storage: {node: {web01: {params: {ip: b}}}}}
      classes/web.yml: |
        parameters:
          _param: {ip: a}

- name: an entry that the master fills in
  files:
    reclint.yml: |
      mount: system
    master.yml: |
      parameters:
        reclass:
          storage:
            class_mapping:
              common: {expression: all, node_param: {address: {value_template: <<node_ip>>}}}
  step: "{move: '_param:address', to: '_param:ip', wrap: list}"
  keys: ['reclass:storage:class_mapping:common:node_param:address']
  wrong:
  - name: it is renamed, and its value is not converted
    edit:
      master.yml: |
        parameters:
          reclass:
            storage:
              class_mapping:
                common: {expression: all, node_param: {ip: {value_template: <<node_ip>>}}}
    says: is not a key of this step
