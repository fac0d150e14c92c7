# `learn`. Each set-up commits the model and edits it. `reproduces` runs the rule's own test, takes the
# edit back, migrates, and compares the bytes of the edited files.

# Moves

- name: a renamed key is moved everywhere, with its references
  files: &model
    reclint.yml: 'read-only: [classes/system]'
    classes/system/base.yml: |
      applications: [linux]
      parameters:
        ntp:
          server: pool.example.org
          peers: [alpha]
        log:
          level: info
    classes/system/audit.yml: ''
    classes/system/mail/client.yml: ''
    classes/system/post/client.yml: ''
    classes/cluster/amber/init.yml: |
      classes:
      - system.base
      - system.mail.client
      - cluster.amber.db
      parameters:
        _param:
          domain: amber.example
          release: pike
          address: 10.1.0.1
          admin_password: Xk1-qP9wZ7r
          mirror: http://old.example.org/1/apt
        app:
          web:
            host: ${_param:address}
            debug: true
          api:
            workers: 2
            debug: true
          packages:
          - curl
          - telnet
          - vim
    classes/cluster/amber/db.yml: |
      parameters:
        db:
          engine: mysql
          backup:
            hour: 1
            target: tape
          users:
          - name: shop
            rights: read
    nodes/web.amber.yml: 'classes: [cluster.amber]'
    classes/cluster/birch/init.yml: |
      classes:
      - system.base
      - system.mail.client
      - cluster.birch.db
      parameters:
        _param:
          domain: birch.example
          release: ocata
          address: 10.2.0.1
          admin_password: Xk2-qP9wZ7r
          mirror: http://old.example.org/2/apt
        app:
          web:
            host: ${_param:address}
            debug: true
          api:
            workers: 3
            debug: true
          packages:
          - curl
          - telnet
          - vim
    classes/cluster/birch/db.yml: |
      parameters:
        db:
          engine: mysql
          backup:
            hour: 2
            target: tape
          users:
          - name: shop
            rights: read
    nodes/web.birch.yml: 'classes: [cluster.birch]'
    classes/cluster/cedar/init.yml: |
      classes:
      - system.base
      - system.mail.client
      - cluster.cedar.db
      parameters:
        _param:
          domain: cedar.example
          release: pike
          address: 10.3.0.1
          admin_password: Xk3-qP9wZ7r
          mirror: http://old.example.org/3/apt
        app:
          web:
            host: ${_param:address}
            debug: true
          api:
            workers: 4
            debug: true
          packages:
          - curl
          - telnet
          - vim
    classes/cluster/cedar/db.yml: |
      parameters:
        db:
          engine: mysql
          backup:
            hour: 3
            target: tape
          users:
          - name: shop
            rights: read
    nodes/web.cedar.yml: 'classes: [cluster.cedar]'
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/address/ip/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    # From classes/cluster/amber/init.yml:9,14
    - move: _param:address
      to: _param:ip
    tests:
  - 'Learnt 1 step'
  - '2 more files and 2 more nodes'
  - 'summary: Move _param:address to _param:ip'
  then: &reproduces |
    set -e
    reclint rules test "$OUT"
    git add -A && git commit -qm edit && git tag edit && git checkout -q HEAD~1
    reclint migrate --rules "$OUT" --rule learnt
    git add -A && git diff --exit-code edit -- $(git diff --name-only --no-renames HEAD edit)

- name: a renamed block is one move
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/backup:/dump:/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - move: db:backup
      to: db:dump
    tests:
  then: *reproduces

- name: a scalar that became a list is wrapped
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/engine: mysql/engines:\n    - mysql/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - move: db:engine
      to: db:engines
      wrap: list
    tests:
  then: *reproduces

- name: a scalar that became a list with more items is wrapped, and then gets those
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/engine: mysql/engines:\n    - mysql\n    - redis/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - move: db:engine
      to: db:engines
      wrap: list
  - |
    - append: db:engines
      value: redis
  then: *reproduces

- name: a scalar that became a list under its own key is wrapped everywhere
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/engine: mysql/engine:\n    - mysql/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - 'wrap: list'
  never_says: ['set:']
  then: *reproduces

- name: a value that moves into a map of its own name is moved
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/engine: mysql/engine:\n      name: mysql/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - 'to: db:engine:name'
  then: *reproduces

- name: moves that differ in one level are one pattern
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/debug:/verbose:/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - move: app:*:debug
      to: app:$1:verbose
    tests:
  then: *reproduces

- name: moves that differ in a part of a level are one pattern
  files: *model
  setup: |
    printf '    log_size: 100m\n    log_path: /var/log\n' >> classes/cluster/amber/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/^    log_size/    log:\n      size/; s/^    log_path/      path/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - move: db:log_*
      to: db:log:$1
    tests:
  then: *reproduces

- name: a key that is renamed and changed is moved and then set
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/address/ip/; s/10.1.0.1/auto/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - move: _param:address
      to: _param:ip
  - |
    - set: _param:ip
      value: auto
  then: *reproduces

- name: a flag that goes and an unrelated one that comes are no move
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '15d' classes/cluster/amber/init.yml
    echo '  audit: true' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'remove: app:web:debug'
  - 'add: audit'
  then: *reproduces

- name: a move that the example has missed in one of its files is pointed out
  files: *model
  setup: |
    echo '    bind: ${_param:address}' >> classes/cluster/amber/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/address/ip/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'warning: the rule also changes classes/cluster/amber/db.yml'
  then: *reproduces

- name: a moved class moves in every cluster
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    git mv classes/cluster/amber/db.yml classes/cluster/amber/database.yml
    sed -i 's/amber.db/amber.database/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - move-class: cluster.*.db
      to: cluster.*.database
    tests:
  then: *reproduces

- name: a class that is moved and edited gets both steps
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    git mv classes/cluster/amber/db.yml classes/cluster/amber/database.yml
    sed -i 's/amber.db/amber.database/' classes/cluster/amber/init.yml
    sed -i 's/tape/amber-disk/' classes/cluster/amber/database.yml
  args: [learn]
  says:
  - |
    - move-class: cluster.*.db
  - |
    - set: db:backup:target
      value: <cluster>-disk
      paths: classes/cluster/<cluster>/database.yml
  - '4 more files'
  then: *reproduces

# Values

- name: a changed value is set in the counterparts, whatever they have
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/pike/queens/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - set: _param:release
      value: queens
      paths: classes/cluster/*/init.yml
      effects: accept
  never_says: ['from:', 'warning']
  then: *reproduces

- name: a value is guarded where the example has left another alone
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/pike/queens/' classes/cluster/amber/init.yml classes/cluster/cedar/init.yml
    sed -i '/vim/d' classes/cluster/amber/init.yml classes/cluster/birch/init.yml classes/cluster/cedar/init.yml
  args: [learn]
  says:
  - |
    - set: _param:release
      from: pike
      value: queens
      paths: classes/cluster/*/init.yml
      effects: accept
  - 'Learnt 2 steps'
  then: *reproduces

- name: two clusters with different old values give one step
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/release: .*/release: queens/' classes/cluster/amber/init.yml classes/cluster/birch/init.yml
  args: [learn]
  says:
  - |
    - set: _param:release
      value: queens
      paths: classes/cluster/*/init.yml
      effects: accept
  - 'Learnt 1 step'
  then: *reproduces

- name: an edit that only one of two edited clusters has is limited to it
  files: *model
  setup: |
    sed -i 's/ocata/pike/' classes/cluster/birch/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i '/vim/d' classes/cluster/amber/init.yml classes/cluster/birch/init.yml
    sed -i 's/target: tape/target: disk/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - set: db:backup:target
      value: disk
      paths: classes/cluster/amber/db.yml
  - 'limits the step'
  then: *reproduces

- name: the one value that tells the edited clusters apart becomes a condition
  files: *model
  setup: |
    sed -i 's/workers: .*/workers: 2/; s/hour: .*/hour: 1/' classes/cluster/*/*.yml
    git init -q && git add -A && git commit -qm start
    sed -i '/vim/d' classes/cluster/amber/init.yml classes/cluster/birch/init.yml
    sed -i '/telnet/d' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - remove: app:packages
      item: telnet
      when:
        _param:release: pike
  - '`when` is a guess'
  then: *reproduces

- name: the cluster's name in a value stands for each cluster's
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/amber.example/amber.internal/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'Learnt 1 step'
  then: |
    set -e
    git checkout -q . && reclint migrate --rules "$OUT" --rule learnt
    grep -x '    domain: birch.internal' classes/cluster/birch/init.yml

- name: a new key keeps its position, its comment and its spelling
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/^    release: pike/&\n    # Owner only.\n    mode: 0600/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - add: _param:mode
      value: 0600
      after: release
      comment: Owner only.
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

- name: a new block is one step
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    printf '  cache:\n    size: 8\n    name: amber-cache\n' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - add: cache
      value:
        size: 8
        name: <cluster>-cache
      after: app
      paths: classes/cluster/<cluster>/init.yml
      each: <cluster>
      effects: accept
  then: *reproduces

- name: an override of an inherited value is put
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    printf '  log:\n    level: debug\n' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - put: log:level
      value: debug
      after: app
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

- name: a list that replaces an inherited one is put
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    printf '  ntp:\n    ~peers:\n    - beta\n' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - put: ntp:peers
      value:
      - beta
  then: *reproduces

- name: a list that adds to an inherited one is appended
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    printf '  ntp:\n    peers:\n    - beta\n' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - append: ntp:peers
      value: beta

- name: a value that is pinned to what it inherits is written
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    printf '  log:\n    level: info\n' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - put: log:level
      value: info
      after: app
      pin: true
      paths: classes/cluster/*/init.yml
      effects: accept
  - '2 more files'
  then: *reproduces

- name: a new key goes only to the clusters that have its parent
  files: *model
  setup: |
    sed -i '/backup:/,/tape/d' classes/cluster/birch/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/^      target: tape/&\n      keep: 7/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - 'db:backup:'
  - 'exists: true'
  - '1 more file and'
  then: *reproduces

- name: a key that another cluster keeps in the file beside is set there
  files: *model
  setup: |
    sed -i '/engine/d' classes/cluster/birch/db.yml && echo '  db: {engine: mysql}' >> classes/cluster/birch/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/mysql/mariadb/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - '- classes/cluster/*/init.yml'
  - '2 more files'
  then: *reproduces

- name: a removed block is one step
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '/backup:/,/tape/d' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - remove: db:backup
      paths: classes/cluster/*/db.yml
      effects: accept
  then: *reproduces

- name: removals that differ in one level are one pattern
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '/debug/d' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - remove: app:*:debug
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

- name: a pattern is no wider than the example allows
  files: *model
  setup: |
    printf '    cron:\n      debug: false\n' >> classes/cluster/amber/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i '/debug: true/d' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - remove: app:{web,api}:debug
  then: *reproduces

- name: a level that is also in the value is filled in
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '15a\      service: web-unit' classes/cluster/amber/init.yml && sed -i '19a\      service: api-unit' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - add: app:*:service
      value: $1-unit
      after: debug
      fill: true
  then: *reproduces

- name: text inside a value that is otherwise different in each cluster is replaced
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/old.example/new.example/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - replace: old.example.org
      with: new.example.org
      in: _param:mirror
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

- name: text that changes in several keys is one replacement
  files: *model
  setup: |
    echo '  proxy: old.example.org:3128' >> classes/cluster/amber/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/old.example/new.example/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - replace: old.example.org
      with: new.example.org
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

- name: a replacement leaves a longer word alone
  files: *model
  setup: |
    sed -i 's/vim/libcurl/' classes/cluster/birch/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/curl/wget/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'replace: \bcurl\b'
  - 'regex: true'
  then: *reproduces

- name: a tilde by itself is set with its map, where that is the same
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/  users:/  ~users:/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - '- set: db'
  - 'from:'
  - 'replaces a whole list or map'
  then: *reproduces

- name: text beside a secret is replaced, and the secret stays out of the rule
  files: *model
  setup: |
    echo '    url: mysql://app:Lq7aW2eR9t@old-db.example.org/app' >> classes/cluster/amber/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/old-db/new-db/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - 'replace: old-db.example.org'
  - 'in: db:url'
  never_says: ['Lq7']
  then: *reproduces

- name: a version is not replaced inside an address
  files: *model
  setup: |
    printf '  one: nginx:1.10\n  two: exporter:1.10\n' >> classes/cluster/amber/init.yml && echo '  gateway: 192.168.1.10' >> classes/cluster/birch/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/:1.10/:1.12/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'replace: '':1.10'''
  then: |
    git checkout -q . && reclint migrate --rules "$OUT" --rule learnt
    grep 192.168.1.10 classes/cluster/birch/init.yml

- name: a key that goes to another file keeps each cluster's value
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '/release/d' classes/cluster/amber/init.yml
    printf '  _param:\n    release: pike\n' >> classes/cluster/amber/db.yml
  args: [learn]
  says:
  - 'hoist: _param:release'
  then: |
    git checkout -q . && reclint migrate --rules "$OUT" --rule learnt
    grep ocata classes/cluster/birch/db.yml

- name: a value that becomes a variable stays each cluster's own
  files: *model
  setup: |
    sed -i 's/tape/disk/' classes/cluster/birch/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/target: tape/target: ${_param:target}/' classes/cluster/amber/db.yml && printf '  _param:\n    target: tape\n' >> classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - copy: db:backup:target
      to: _param:target
  then: reclint rules test "$OUT"

- name: entries that are removed by name get no wildcard
  files: *model
  setup: |
    printf '  admins:\n    bob: {enabled: true}\n    eve: {enabled: true}\n    none: 1\n' >> classes/cluster/amber/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i '/bob\|eve/d' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - '{bob,eve}'
  then: *reproduces

- name: a wildcard must fit what the edit has added too
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/^      debug: true/&\n      tls: true/' classes/cluster/amber/init.yml
    printf '    cron:\n      hour: 3\n' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'add: app:{web,api}:tls'
  never_says: ['take your edit back']
  then: *reproduces

- name: a key that is left empty is pointed out
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '/hour\|tape/d; s/backup:/backup: {}/' classes/cluster/amber/db.yml
  args: [learn]
  exit: 1
  says:
  - 'not expressed: classes/cluster/amber/db.yml: your edit leaves `db:backup` empty'

- name: a key that gets quotes is pointed out
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    echo '    443: https' >> classes/cluster/amber/db.yml
  args: [learn]
  says:
  - 'spells the key `db:443` differently'

# Lists

- name: items come at their place, and go
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '/telnet/d; s/^    - curl/    - git\n&/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - append: app:packages
      value: git
      at: first
  - |
    - remove: app:packages
      item: telnet
  then: *reproduces

- name: an item that changes its place is taken out and put back
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '/curl/d; s/^    - vim/&\n    - curl/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'item: curl'
  - 'value: curl'
  then: *reproduces

- name: a key in a named item is found by that name
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/rights: read/rights: all/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - set: db:users:[name=shop]:rights
      value: all
  then: *reproduces

- name: an application is added, and an inherited one taken out
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '1i applications:\n- chrony\n- ~linux' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - append: '@applications'
      value: chrony
  - |
    - remove: '@applications'
      item: linux
  then: reclint rules test "$OUT"

- name: an item with no name is found by a field that stays
  files: *model
  setup: |
    echo '    pool: [{host: one, port: 80}, {host: two, port: 90}]' >> classes/cluster/amber/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/port: 80/port: 81/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - set: db:pool:[host=one]:port
      value: 81
  then: *reproduces

- name: an item that only a secret tells apart is found by its position
  files: *model
  setup: |
    echo '    pool: [{key: Lq7-aW2eR9t, weight: 1}]' >> classes/cluster/amber/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/weight: 1/weight: 2/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - set: db:pool:0:weight
      value: 2
  never_says: ['Lq7']
  then: *reproduces

- name: a change to every item is one pattern
  files: *model
  setup: |
    echo '    pool: [{host: one, port: 80}, {host: two, port: 80}]' >> classes/cluster/amber/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/port: 80/port: 81/g' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - set: db:pool:*:port
      value: 81
  then: *reproduces

- name: a new item comes only where the one is that it replaces
  files: *model
  setup: |
    echo '    ids: [5]' >> classes/cluster/amber/db.yml && echo '    ids: [7]' >> classes/cluster/birch/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/5/6/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - 'value: 6'
  - 'no other file'
  then: *reproduces

- name: a named item is removed by its name
  files: *model
  setup: |
    sed -i 's/rights: read/&\n    - name: blog/' classes/cluster/*/db.yml && sed -i 's/read/all/' classes/cluster/birch/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i '/name: shop/,/read/d' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - |
    - remove: db:users:[name=shop]
  - '2 more files'
  then: *reproduces

- name: to reorder items adds none
  files: *model
  setup: |
    sed -i '/curl/d' classes/cluster/birch/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i '/curl/d; s/^    - vim/&\n    - curl/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'except: classes/cluster/birch/init.yml'
  - '1 more file and'
  then: *reproduces

# Includes

- name: to reorder includes takes none away
  files: *model
  setup: |
    sed -i '/mail/d; /birch.db/d' classes/cluster/birch/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i '/system.base/d; s/^- system.mail.client/&\n- system.base/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'add-include'
  then: |
    git checkout -q . && reclint migrate --rules "$OUT" --rule learnt
    git diff --exit-code classes/cluster/birch/init.yml

- name: an include keeps its position
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/^- system.base/&\n- system.audit/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - add-include: system.audit
      after: system.base
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

- name: an include is placed by the neighbour that all clusters have
  files: *model
  setup: |
    sed -i '/mail/d' classes/cluster/birch/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/^- system.mail.client/&\n- system.audit/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - add-include: system.audit
      before: cluster.*.db
  then: *reproduces

- name: an include of the own cluster is that of each cluster
  files: *model
  setup: |
    sed -i '/cluster.*db/d' classes/cluster/*/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/^- system.base/- cluster.amber.db\n&/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - add-include: cluster.<cluster>.db
      before: system.base
      paths: classes/cluster/<cluster>/init.yml
      each: <cluster>
      effects: accept
  then: *reproduces

- name: an include that takes the place of another replaces it
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/system.mail/system.post/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - replace-include: system.mail.client
      with: system.post.client
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

- name: an include goes
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '/system.mail/d' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - remove-include: system.mail.client
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

# Counterparts

- name: the counterparts of a node are the same node of the other clusters
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    printf '\nparameters:\n  zone: amber-1' >> nodes/web.amber.yml
  args: [learn]
  says:
  - 'paths: nodes/web.<cluster>.yml'
  - 'value: <cluster>-1'
  - '2 more files'
  then: *reproduces

- name: folders that look alike are clusters, whatever they are called
  files: *model
  setup: |
    mv classes/cluster classes/site && sed -i 's/cluster\./site./' classes/site/*/init.yml nodes/*
    git init -q && git add -A && git commit -qm start
    sed -i 's/pike/queens/' classes/site/amber/init.yml
  args: [learn]
  says:
  - 'paths: classes/site/*/init.yml'
  then: *reproduces

- name: a class counts however its file is spelled, and a cluster without it is named
  files: *model
  setup: |
    cd classes/cluster && mkdir birch/db && mv birch/db.yml birch/db/init.yml && rm cedar/db.yml && sed -i '/cedar.db/d' cedar/init.yml && cd ../..
    git init -q && git add -A && git commit -qm start
    sed -i 's/tape/disk/' classes/cluster/amber/db.yml
  args: [learn]
  says:
  - '- classes/cluster/*/db/init.yml'
  - 'have none like it: cedar'
  - '1 more file and'
  then: *reproduces

- name: a new comment in another cluster does not limit the rule
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/tape/disk/' classes/cluster/amber/db.yml
    echo '# x' >> classes/cluster/birch/init.yml
  args: [learn]
  says:
  - '2 more files'
  - 'another layout, in classes/cluster/birch/init.yml'

- name: a shared class has no counterparts
  files: *model
  setup: |
    rm reclint.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/info/debug/' classes/system/base.yml
  args: [learn]
  says:
  - 'paths: classes/system/base.yml'
  - 'no other file'
  then: *reproduces

- name: a name that all clusters use as a word stays as it is
  files: *model
  setup: |
    mv classes/cluster/amber classes/cluster/log && sed -i 's/amber/log/' classes/cluster/log/* nodes/*
    git init -q && git add -A && git commit -qm start
    sed -i 's/tape/log-disk/' classes/cluster/log/db.yml
  args: [learn]
  says:
  - 'value: log-disk'
  never_says: ['<cluster>']
  then: *reproduces

# What is pointed out

- name: an address is pointed out
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/10.1.0.1/10.1.0.9/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'warning: classes/cluster/amber/init.yml:9: the new value holds an address'
  - '# Check: the new value holds an address'
  then: *reproduces

- name: a value in the place of each cluster's own is pointed out
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/workers: 2/workers: 8/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'different in each cluster'
  then: *reproduces

- name: an old secret is in no test
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/admin_password/root_password/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'root_password: not-the-secret'
  never_says: ['qP9wZ7r']
  then: *reproduces

- name: a new secret is pointed out, and is only in its step
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/Xk1-qP9wZ7r/Vb4-mT2sL8c/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'holds a secret'
  - 'admin_password: <secret>'
  never_says: ['qP9wZ7r']
  then: test "$(grep -c mT2sL8c "$OUT")" = 1 && reclint rules test "$OUT"

- name: an item between two secrets brings none of them into the rule
  files: *model
  setup: |
    sed -i 's/^    users:/&\n    - {name: root, password: Lq7-aW2eR9t}/; s/rights: read/password: Lq7-zX4cV6b/' classes/cluster/amber/db.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/^    - name: shop/    - name: blog\n&/' classes/cluster/amber/db.yml
  args: [learn]
  exit: 1
  says:
  - 'an item of `db:users` is added'
  never_says: ['Lq7']
  then: test ! -s "$OUT"

- name: a comment with a secret is not copied
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/^    admin_password: .*/    # &\n    size: 1/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'add: _param:size'
  - 'other comments'
  never_says: ['qP9wZ7r']

- name: an address beside a secret is pointed out too
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    printf '  cache:\n    host: 10.9.9.9\n    password: Vb4-mT2sL8c\n' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'holds a secret'
  - 'holds an address'
  then: *reproduces

- name: a whole list is set only where it is as in the example
  files: *model
  setup: |
    sed -i '/telnet/d' classes/cluster/birch/init.yml
    git init -q && git add -A && git commit -qm start
    echo '    - vim' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'from:'
  - 'replaces a whole list'
  - '1 more file and'
  then: *reproduces

- name: a rename that only its place suggests is pointed out
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i '15s/debug/tls/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'move: app:web:debug'
  - 'if the two are unrelated'
  then: *reproduces

- name: the comments inside a new block are kept
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    printf '  cache:\n    # In MiB.\n    size: 8\n    # Seconds.\n    age: 9\n' >> classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'comment: In MiB.'
  - 'comment: Seconds.'
  then: *reproduces

- name: an item of a list that its map has twice is no crash
  files: *model
  setup: |
    printf '  l: [a, b, c]\n  ~l: [x]\n' >> classes/cluster/amber/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/^  l: .a, b, c/&, d/' classes/cluster/amber/init.yml
  args: [learn]
  exit: 1
  says:
  - 'an item of `l` is added'
  then: test ! -s "$OUT"

- name: a document whose root becomes a map is no crash
  files: *model
  setup: |
    echo '[aaaa, b]' > list.yml
    git init -q && git add -A && git commit -qm start
    echo 'k: [aaaa, b]' > list.yml
  args: [learn, --documents, list.yml]
  exit: 1
  says:
  - 'not expressed: list.yml'

- name: a comment that no step writes is pointed out
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/pike/queens  # at last/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - 'but other comments or another layout, in classes/cluster/amber/init.yml'

- name: each part that no step can make is listed
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/pike/queens/' classes/cluster/amber/init.yml
    echo 'exports: {a: 1}' >> classes/cluster/amber/db.yml
    echo 'parameters: {a: 1}' > classes/cluster/amber/new.yml
    echo '  x: 1' >> classes/system/base.yml
    rm classes/system/audit.yml
  args: [learn]
  exit: 1
  says:
  - 'set: _param:release'
  - 'not expressed: classes/cluster/amber/db.yml:10: the section `exports` is changed'
  - 'not expressed: classes/cluster/amber/new.yml: the file is new'
  - 'not expressed: classes/system/base.yml: the file is edited; it is marked read-only'
  - 'not expressed: classes/system/audit.yml: the file is deleted'
  - '4 parts of your edit'
  then: reclint rules test "$OUT"

- name: with nothing that steps can make there is no rule
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    echo 'exports: {a: 1}' >> classes/cluster/amber/db.yml
  args: [learn]
  exit: 1
  says:
  - 'No rule is printed'
  then: test ! -s "$OUT"

- name: the test does without the derived nodes that a cut-down master would break
  files:
    .gitignore: classes/service
    classes/cluster/amber/infra/config.yml: |
      classes: [service.salt.master]
      parameters:
        _param:
          master: local
        reclass:
          storage:
            class_mapping:
              config:
                expression: all
                cluster_param:
                  config_address: {value_template: <<node_ip>>}
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/local/${_param:config_address}/' classes/cluster/amber/infra/config.yml
  args: [learn]
  says: ['no-derive: true']
  never_says: ['has no test']
  then: reclint rules test "$OUT" | grep '1 passed'

# Revisions and refusals

- name: a commit is learnt from
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/pike/queens/' classes/cluster/amber/init.yml && git commit -qam edit
    sed -i '/vim/d' classes/cluster/amber/init.yml
  args: [learn, HEAD~1, HEAD, --id, release]
  says:
  - 'id: release'
  - 'set: _param:release'
  - 'Learnt 1 step'

- name: with no edit there is no rule
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
  args: [learn]
  exit: 2
  says:
  - 'there is no edit to learn from'
  then: test ! -s "$OUT"

- name: a comment is no edit
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    echo '# x' >> classes/cluster/amber/init.yml
  args: [learn]
  exit: 2
  says:
  - 'only comments, layout'
  then: test ! -s "$OUT"

- name: a file that does not parse gives no rule
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    sed -i 's/pike/queens/' classes/cluster/amber/init.yml
    echo '  a: [' >> classes/cluster/amber/db.yml
  args: [learn]
  exit: 2
  says:
  - 'classes/cluster/amber/db.yml'
  - 'does not parse'
  then: test ! -s "$OUT"

- name: with no repository there is no rule
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    rm -rf .git
  args: [learn]
  exit: 2
  says:
  - 'git'
  then: test ! -s "$OUT"

- name: an id must be one that a rule can have
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
  args: [learn, --id, duplicate-key]
  exit: 2
  says:
  - 'already the id of a lint'
  then: test ! -s "$OUT"

- name: too large an edit is refused
  files: *model
  setup: |
    git init -q && git add -A && git commit -qm start
    seq -f '  key%g: 1' 1001 >> classes/cluster/amber/init.yml
  args: [learn]
  exit: 2
  says:
  - '1000 at most'
  then: test ! -s "$OUT"

- name: CRLF and a byte order mark give the same rule
  files: *model
  setup: |
    sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' classes/cluster/amber/init.yml
    git init -q && git add -A && git commit -qm start
    sed -i 's/^    release: pike/&\r\n    # Größe.\r\n    size: 1/' classes/cluster/amber/init.yml
  args: [learn]
  says:
  - |
    - add: _param:size
      value: 1
      after: release
      comment: Größe.
      paths: classes/cluster/*/init.yml
      effects: accept
  then: *reproduces

# The fields that learnt rules need

- name: each runs a step once for each name in paths
  files: &sites
    classes/site/north/init.yml: |
      parameters:
        domain: old
        hosts: [a, c]
    classes/site/south/init.yml: |
      parameters:
        domain: old
        hosts: [c]
  rule:
  - {set: domain, value: <site>.example, paths: classes/site/<site>/init.yml, each: <site>}
  args: [migrate]
  after:
    classes/site/north/init.yml: |
      parameters:
        domain: north.example
        hosts: [a, c]
    classes/site/south/init.yml: |
      parameters:
        domain: south.example
        hosts: [c]

- name: each needs its text in every glob of paths
  files: *sites
  rule:
  - {set: domain, value: <site>.example, paths: classes/site, each: <site>}
  args: [migrate]
  exit: 2
  says: ['each glob of `paths` must have `<site>`']

- name: an item goes after its neighbour, or last where that is missing
  files: *sites
  rule:
  - {append: hosts, value: b, after: a}
  args: [migrate]
  says: ['its neighbour is not in this list']
  after:
    classes/site/north/init.yml: |
      parameters:
        domain: old
        hosts: [a, b, c]
    classes/site/south/init.yml: |
      parameters:
        domain: old
        hosts: [c, b]

- name: the rules of one file are loaded without those beside it
  files:
    classes/a.yml: 'parameters: {old: 1}'
    migrations/one.yml: '{id: one, steps: [{move: old, to: new}]}'
    migrations/broken.yml: '['
  args: [migrate, --rules, migrations/one.yml, --rule, one]
  after:
    classes/a.yml: 'parameters: {new: 1}'
