# Moves whose layers would merge to another value at the new key, and what follows a moved key.

- name: a list inherited through two classes comes once in either order
  args: [mv, pool, peers, --read-only, classes/lib]
  files:
    classes/lib/time.yml: |
      parameters:
        pool: [p]
    classes/a.yml: |
      classes: [lib.time]
    classes/b.yml: |
      classes: [lib.time]
    nodes/ab.yml: |
      classes: [a, b]
    nodes/ba.yml: |
      classes: [b, a]
      parameters:
        pool: [own]
  after:
    classes/a.yml: |
      classes: [lib.time]
      parameters:
        ~peers:
        - p
    classes/b.yml: |
      classes: [lib.time]
      parameters:
        ~peers:
        - p
    nodes/ba.yml: |
      classes: [b, a]
      parameters:
        peers: [own]
  gets:
    ab: {peers: [p]}
    ba: {peers: [p, own]}

- name: where two classes add to an inherited list, the node gets the whole of it
  args: [mv, time, clock, --read-only, classes/lib]
  files:
    classes/lib/time.yml: |
      parameters:
        time: {pool: [p], burst: true}
    classes/a.yml: |
      classes: [lib.time]
      parameters:
        time: {pool: [a]}
    classes/b.yml: |
      classes: [lib.time]
      parameters:
        time: {pool: [b]}
    nodes/both.yml: |
      classes: [a, b]
    nodes/more.yml: |
      classes: [b, a]
      parameters:
        time: {pool: [own]}
    nodes/one.yml: |
      classes: [b]
  after: any
  says: [is set here too]
  gets:
    both: {clock: {pool: [p, a, b], burst: true}}
    more: {clock: {pool: [p, b, a, own], burst: true}}
    one: {clock: {pool: [p, b], burst: true}}
  then: test -z "$(reclint mv time clock --read-only classes/lib --dry-run --format diff)"

- name: a class that adds to a list that it does not include gets no tilde
  args: [mv, pool, peers, --read-only, classes/lib]
  files:
    classes/lib/time.yml: |
      parameters:
        pool: [p]
    classes/extra.yml: |
      parameters:
        pool: [x]
    nodes/n.yml: |
      classes: [lib.time, extra]
  after:
    classes/extra.yml: |
      parameters:
        peers: [x]
    nodes/n.yml: |
      classes: [lib.time, extra]
      parameters:
        ~peers:
        - p
        - x

- name: a copy that would undo an override is left to a person
  args: [mv, zone, tz, --read-only, classes/lib]
  files:
    classes/lib/time.yml: |
      parameters: {zone: UTC}
    classes/a.yml: |
      classes: [lib.time]
      parameters: {zone: CET}
    classes/b.yml: |
      classes: [lib.time]
    nodes/n.yml: |
      classes: [a, b]
  exit: 1
  says: [classes/b.yml needs a copy, 'override at classes/a.yml:2']

- name: a value is not copied out of a writable file that the step leaves out
  rule:
  - {move: db, to: sql, except: classes/base.yml}
  args: [migrate]
  files:
    classes/base.yml: |
      parameters:
        db: {port: 1}
    nodes/n.yml: |
      classes: [base]
      parameters:
        db: {host: h}
  exit: 1
  says: ['classes/base.yml:2, which the step leaves out']

- name: a second run does not bring back what a moved tilde has replaced
  args: [mv, db, sql, --read-only, classes/lib]
  files:
    classes/lib/db.yml: |
      parameters:
        db: {tls: {ca: x}}
    nodes/n.yml: |
      classes: [lib.db]
      parameters:
        db: {~tls: {verify: false}}
  after:
    nodes/n.yml: |
      classes: [lib.db]
      parameters:
        sql: {~tls: {verify: false}}
  then: test -z "$(reclint mv db sql --read-only classes/lib --dry-run --format diff)"

- name: a map that leaves a replacing parent still replaces the earlier one
  args: [mv, 'web:tls', tls]
  files:
    classes/base.yml: |
      parameters:
        web:
          tls: {ca: x, verify: true}
    nodes/n.yml: |
      classes: [base]
      parameters:
        ~web:
          port: 80
          tls: {verify: false}
  after: any
  gets:
    n: {tls: {verify: false}, web: {port: 80}}

- name: a list after a parent that was set to null starts afresh
  args: [mv, 'web:hosts', hosts]
  files:
    reclass-config.yml: |
      allow_none_override: true
    classes/base.yml: |
      parameters:
        web: {hosts: [a]}
    classes/none.yml: |
      parameters:
        web: null
    nodes/n.yml: |
      classes: [base, none]
      parameters:
        web: {hosts: [b], port: 1}
  after: any
  gets:
    n: {hosts: [b]}

- name: a key that a replacing parent takes away cannot leave that parent
  args: [mv, 'web:hosts', hosts]
  files:
    classes/base.yml: |
      parameters:
        web: {hosts: [a]}
    nodes/n.yml: |
      classes: [base]
      parameters:
        ~web: {port: 80}
  exit: 1
  says: [nodes/n.yml takes it away, move the parent]

- name: a key that enters a parent which a later layer replaces is set there too
  args: [mv, hosts, 'web:hosts']
  files:
    classes/base.yml: |
      parameters:
        hosts: [a]
    nodes/inherits.yml: |
      classes: [base]
      parameters:
        ~web:
          port: 80
    nodes/appends.yml: |
      classes: [base]
      parameters:
        hosts: [b]
        ~web:
          port: 80
    nodes/replaces.yml: |
      classes: [base]
      parameters:
        ~hosts: [c]
        ~web:
          port: 80
  after: any
  gets:
    inherits: {web: {port: 80, hosts: [a]}}
    appends: {web: {port: 80, hosts: [a, b]}}
    replaces: {web: {port: 80, hosts: [c]}}

- name: a wrapped value needs no tilde inside a replacing parent
  rule:
  - {move: host, to: 'web:hosts', wrap: list}
  args: [migrate]
  files:
    classes/base.yml: |
      parameters:
        host: a
    nodes/n.yml: |
      classes: [base]
      parameters:
        host: b
        ~web:
          port: 80
  after: any
  gets:
    n: {web: {port: 80, hosts: [b]}}

- name: a move into a child replaces the shape that a read-only class keeps
  args: [mv, pkgs, 'pkgs:names', --read-only, classes/lib]
  files:
    classes/lib/base.yml: |
      parameters:
        pkgs: [a]
    nodes/inherits.yml: |
      classes: [lib.base]
    nodes/appends.yml: |
      classes: [lib.base]
      parameters:
        pkgs: [b]
    nodes/replaces.yml: |
      classes: [lib.base]
      parameters:
        ~pkgs: [c]
  after: any
  says: ['keeps its old shape in read-only files: classes/lib/base.yml:2']
  gets:
    inherits: {pkgs: {names: [a]}}
    appends: {pkgs: {names: [a, b]}}
    replaces: {pkgs: {names: [c]}}
  then: test -z "$(reclint mv pkgs pkgs:names --read-only classes/lib --dry-run --format diff)"

- name: a read-only class that merges the old shape onto the new one is named
  args: [mv, pkgs, 'pkgs:names', --read-only, classes/lib]
  files:
    classes/lib/base.yml: |
      parameters:
        pkgs: [a]
    classes/own.yml: |
      parameters:
        pkgs: [b]
    nodes/n.yml: |
      classes: [own, lib.base]
  exit: 1
  says: [classes/lib/base.yml keeps the old shape, include that class earlier]

- name: a read-only reader keeps an inherited value from changing its shape
  args: [mv, image, 'image:name', --read-only, classes/lib]
  files:
    classes/lib/base.yml: |
      parameters:
        image: shop
        pull: docker pull ${image}
    nodes/n.yml: |
      classes: [lib.base]
  exit: 1
  says: ['classes/lib/base.yml:3', cannot follow]

- name: a block that moves up takes the inherited keys along
  args: [mv, 'db:main', db, --read-only, classes/lib]
  files:
    classes/lib/db.yml: |
      parameters:
        db:
          main: {port: 1, hosts: [a]}
    nodes/inherits.yml: |
      classes: [lib.db]
    nodes/appends.yml: |
      classes: [lib.db]
      parameters:
        db:
          main:
            hosts: [b]
  after: any
  says: ['classes/lib/db.yml:3']
  gets:
    inherits: {'db:port': 1, 'db:hosts': [a]}
    appends: {'db:port': 1, 'db:hosts': [a, b]}
  then: test -z "$(reclint mv db:main db --read-only classes/lib --dry-run --format diff)"

- name: a replacing block that moves up still replaces
  args: [mv, 'db:main', db]
  files:
    classes/base.yml: |
      parameters:
        db:
          main: {port: 1, hosts: [a]}
    nodes/n.yml: |
      classes: [base]
      parameters:
        db:
          ~main:
            hosts: [b]
  after: any
  gets:
    n: {db: {hosts: [b]}}

- name: a change of shape warns of an absent layer
  args: [mv, pkgs, 'pkgs:names']
  files:
    classes/unused.yml: ''
    .gitignore: |
      classes/service/
    nodes/n.yml: |
      classes: [service.docker]
      parameters:
        pkgs: [a]
  after: any
  says: [may set `pkgs` in its old shape]

- name: self follows on either side of a comparison, below the key and in exports
  args: [mv, site, 'where:site']
  files:
    classes/unused.yml: ''
    nodes/n.yml: |
      exports:
        rack: r1
        own: ${site:rack}
      parameters:
        site: {rack: r1}
        sites: r1
        near: $[ if self:site:rack == exports:rack or exports:rack != self:sites ]
        racks: "$[ +AllEnvs exports:own if exports:rack ==SELF:sit\x65:rack ]"
        text: \$[ if exports:rack == self:site:rack ]
  after: any
  gets:
    n:
      near: [n]
      racks: {n: r1}
      text: $[ if exports:rack == self:site:rack ]
  then: grep -qF 'if self:where:site:rack == exports:rack or exports:rack != self:sites' nodes/n.yml

- name: a query in a read-only class blocks the move of what it reads
  args: [mv, role, job, --read-only, classes/lib]
  files:
    classes/lib/peers.yml: |
      parameters:
        peers: $[ if exports:role == self:role ]
    nodes/n.yml: |
      classes: [lib.peers]
      exports: {role: web}
      parameters: {role: web}
  exit: 1
  says: ['classes/lib/peers.yml:2', cannot follow]

- name: a query follows in a class that leaves the key to its nodes
  args: [mv, role, job]
  files:
    classes/peers.yml: |
      parameters:
        peers: $[ if exports:role == self:role ]
    nodes/n.yml: |
      classes: [peers]
      exports: {role: web}
      parameters: {role: web}
  after:
    classes/peers.yml: |
      parameters:
        peers: $[ if exports:role == self:job ]
    nodes/n.yml: |
      classes: [peers]
      exports: {role: web}
      parameters: {job: web}

- name: a reference in a copied block reads the override at the new key
  args: [mv, db, sql, --read-only, classes/lib]
  files:
    classes/lib/db.yml: |
      parameters:
        db:
          host: local
          url: pg://${db:host}/${db:name}
          name: shop
    classes/site.yml: |
      classes: [lib.db]
    nodes/n.yml: |
      classes: [site]
      parameters:
        db: {host: far}
  after: any
  gets:
    n: {'sql:url': 'pg://far/shop'}

- name: a read-only block blocks the move of a key that only a writable file gives it
  args: [mv, db, sql, --read-only, classes/lib]
  files:
    classes/lib/db.yml: |
      parameters:
        db:
          url: pg://${db:host}
    nodes/n.yml: |
      classes: [lib.db]
      parameters:
        db: {host: far}
  exit: 1
  says: ['classes/lib/db.yml:3', cannot follow]

- name: a reference in a copy follows another key of the pattern
  args: [mv, 'db_*', 'db:$1', --read-only, classes/lib]
  files:
    classes/lib/db.yml: |
      parameters:
        db_host: local
        db_url: pg://${db_host}
    classes/site.yml: |
      classes: [lib.db]
    nodes/n.yml: |
      classes: [site]
      parameters:
        db_host: far
  after: any
  gets:
    n: {db: {host: far, url: 'pg://far'}}

- name: an overridden reference that only nodes resolve may come back at the old key
  args: [mv, zone, tz, --read-only, classes/lib]
  files:
    classes/lib/time.yml: |
      parameters: {zone: '${usual}'}
    classes/site.yml: |
      classes: [lib.time]
      parameters: {zone: CET}
    nodes/n.yml: |
      classes: [site]
      parameters: {usual: UTC}
  after:
    classes/site.yml: |
      classes: [lib.time]
      parameters: {tz: CET}

- name: spread switches a flag off in the node where when rules the shared class out
  rule:
  - {move: 'net:engine', to: net, spread: enabled, values: [calico, flannel], when: {site: north}}
  args: [migrate]
  files:
    classes/old.yml: |
      parameters:
        net: {engine: calico}
    classes/shared.yml: |
      parameters:
        net: {flannel: {enabled: true}}
    nodes/north.yml: |
      classes: [old, shared]
      parameters: {site: north}
    nodes/south.yml: |
      classes: [shared]
      parameters: {site: south}
  after: any
  gets:
    north: {net: {calico: {enabled: false}, flannel: {enabled: true}}}
    south: {net: {flannel: {enabled: true}}}

- name: a parameter that only a Salt master sets moves with its reader
  rule: [{move: '_param:role', to: '_param:job'}]
  args: [migrate]
  files:
    classes/web.yml: |
      parameters:
        job: ${_param:role}
    classes/master.yml: |
      parameters:
        reclass:
          storage:
            node:
              web01:
                name: web01
                domain: example.org
                classes: [web]
                params:
                  role: front
    nodes/cfg.example.org.yml: |
      classes: [master]
  after: any
  then: |
    grep -q 'job: front' classes/master.yml && grep -qF '${_param:job}' classes/web.yml

- name: a key that a query reads does not get a name that reclass cannot read there
  args: [mv, role, rôle]
  files:
    classes/web.yml: |
      exports:
        role: web
      parameters:
        role: web
        peers: $[ if exports:role == self:role ]
    nodes/n.yml: |
      classes: [web]
  exit: 1

- name: infer warns of a node that it leaves without a value
  rule: [{move: 'net:engine', to: 'net:cni', infer: {from-child: {calico: calico}}}]
  args: [migrate]
  files:
    classes/net.yml: |
      parameters:
        net:
          calico: {mtu: 1500}
    nodes/bare.yml: |
      classes: [net]
    nodes/own.yml: |
      classes: [net]
      parameters:
        net: {engine: weave}
  after: any
  gets:
    own: {'net:cni': weave}
  says: ['`net:cni` is not inferred here', '1 node: bare']

- name: a map with an anchor is not merged into another
  args: [mv, old, new]
  files:
    classes/a.yml: |
      parameters:
        old: &shared {a: 1}
        new: {b: 2}
  exit: 1
  says: [the old map has an anchor]

- name: a move below the only child of a key is not taken for done
  files:
    classes/a.yml: |
      parameters:
        web:
          site:
            port: 80
  args: [mv, web, 'web:site:old']
  exit: 1
  says: ['`web` holds `site` already']

- name: a move of all parameters is refused where the Salt master makes one
  files:
    classes/master.yml: |
      parameters:
        _param: {address: 192.0.2.1}
        reclass:
          storage:
            node:
              web:
                name: web01
                classes: [master]
                params: {address: 192.0.2.5}
    nodes/cfg.yml: |
      classes: [master]
  args: [mv, _param, vars]
  exit: 1
  says: ['classes/master.yml:9', 'can only get another name under `_param`']

- name: a match inside a list does not excuse a change of another value
  files:
    classes/a.yml: |
      parameters:
        s: {old: 1}
        t: is ${s}
        l: [{old: 9}]
  rule: [{move: '**:old', to: '$1:new'}]
  args: [migrate]
  exit: 1
  after: any
  then: "grep -qF 's: {old: 1}' classes/a.yml"

- name: a match inside a list does not hold back a move with references elsewhere
  files:
    classes/a.yml: |
      parameters:
        s: {old: 1}
        t: ${s:old}
        l: [{old: 9}]
        old: [{old: 8}]
  rule: [{move: '**:old', to: '$1:new'}]
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        s: {new: 1}
        t: ${s:new}
        l: [{new: 9}]
        new: [{new: 8}]

- name: an anchor on the first key of a map is no anchor of the map
  files:
    classes/a.yml: |
      parameters:
        &k first: 1
        other: *k
        old: 2
  args: [mv, old, new]
  after:
    classes/a.yml: |
      parameters:
        &k first: 1
        other: *k
        new: 2

- name: all lists of a block that is inherited twice are there once
  files:
    classes/vendor/v.yml: |
      parameters:
        old: {a: [1], b: [2]}
    classes/a.yml: |
      classes: [vendor.v]
    classes/b.yml: |
      classes: [vendor.v]
    nodes/n.yml: |
      classes: [a, b]
  args: [mv, old, new, --read-only, classes/vendor]
  after: any
  gets:
    n: {new: {a: [1], b: [2]}}

- name: a query is not wrapped into a list, also with no nodes to resolve it
  files:
    classes/a.yml: |
      parameters:
        peers: $[ if exports:role == web ]
  rule: [{move: peers, to: hosts, wrap: list}]
  args: [migrate]
  exit: 1
  says: ['`peers` is a query']

- name: an alias that meets its equal at the new key is there once
  files:
    classes/a.yml: |
      parameters:
        usual: &usual 80
        old: {port: *usual, a: 1}
        new: {port: *usual}
  args: [mv, old, new]
  after:
    classes/a.yml: |
      parameters:
        usual: &usual 80
        new: {a: 1, port: *usual}

- name: a move does not make reclass read a reference too early, although a layer is absent
  files:
    .gitignore: |
      classes/service/
    classes/vendor/ntp.yml: |
      parameters:
        usual: 123
        url: none
        ntp:
          port: ${usual}
    classes/site.yml: |
      classes: [vendor.ntp]
      parameters:
        url: http://${ntp:port}/a
        ntp:
          port: ${usual}
    nodes/n.yml: |
      classes: [service.ntp, site]
      parameters:
        ntp:
          port: 124
  args: [mv, 'ntp:port', 'ntp:port:number', --read-only, classes/vendor]
  exit: 1
  says: [before the references there are resolved]

- name: infer sees a read-only block that has a prefix
  files:
    classes/vendor/net.yml: |
      parameters:
        net:
          ~calico: {mtu: 1500}
    nodes/n.yml: |
      classes: [vendor.net]
  rule: [{move: 'net:engine', to: 'net:cni', infer: {from-child: {calico: calico}}}]
  args: [migrate, --read-only, classes/vendor]
  after: any
  gets:
    n: {'net:cni': calico}

- name: a move warns of the copy of a duplicate key that keeps the old reference
  files:
    classes/a.yml: |
      parameters:
        port: 80
        bind: ${port}
        bind: ${port}
  args: [mv, port, http_port]
  after: any
  says: ['keeps the old reference, at classes/a.yml:3']

- name: a view with a null over a map is corrected where the dialect allows that null
  args: [mv, time, clock, --read-only, classes/lib]
  files: &null_over_map
    reclint.yml: 'dialect: reclass-rs'
    classes/lib/time.yml: 'parameters: {time: {pool: [p], extra: {x: 1}}}'
    classes/a.yml: "classes: [lib.time]\nparameters:\n  time: {pool: [a]}\n"
    classes/b.yml: "classes: [lib.time]\nparameters:\n  time: {pool: [b]}\n"
    nodes/both.yml: "classes: [a, b]\nparameters:\n  time: {extra: null}\n"
  after: any
  gets: &without_extra
    both: {clock: {pool: [p, a, b], extra: null}}

- name: a view with a null over a map is corrected where a scalar may replace a map
  args: [mv, time, clock, --read-only, classes/lib]
  files:
    <<: *null_over_map
    reclint.yml: 'dialect: salt-formulas'
    reclass-config.yml: "allow_none_override: false\nallow_scalar_over_dict: true\n"
  after: any
  gets: *without_extra
