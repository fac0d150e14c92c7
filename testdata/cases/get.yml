# `get` and `nodes`.
- name: get groups the nodes by their value, the commonest first
  files: &sites
    classes/base.yml: |
      applications: [ntp, nginx]
      parameters:
        _param: {zone: UTC}
        time: {zone: '${_param:zone}'}
    classes/db.yml: |
      classes: [base]
      applications: [~nginx, mysql]
      parameters:
        db: {port_read: 5433, port_write: 5432}
    nodes/db01.yml: |
      classes: [db]
      parameters: {_param: {zone: CET}}
    nodes/web01.yml: 'classes: [base]'
    nodes/web02.yml: 'classes: [base]'
    nodes/spare.yml: 'parameters: {}'
  args: [get, 'time:zone']
  says:
  - '`time:zone` has 2 values in 3 of 4 nodes.'
  - "  UTC\n      2 nodes: web01, web02\n  CET\n      1 node: db01\n\nNot set\n      1 node: spare"

- name: get takes a pattern and globs that overlap
  files: *sites
  args: [get, 'db:port_*', 'db*', '*01']
  says: [matches 2 keys, in 1 of 2 nodes, "db:port_read\n  5433\n      1 node: db01"]

- name: get leaves _reclass_ out of a pattern
  files: *sites
  args: [get, '**']
  says: [time:zone]
  never_says: [_reclass_]

- name: get shows applications
  files: *sites
  args: [get, '@applications']
  says: ["[ntp, nginx]\n      2 nodes: web01, web02", "[ntp, mysql]\n      1 node: db01"]

- name: get shows who has one class
  files: *sites
  args: [get, '@classes:db']
  says: [in 1 of 4 nodes, '1 node: db01']

- name: get suggests a key
  files: *sites
  args: [get, 'tiem:zone']
  exit: 1
  says: ['did you mean `time:zone`?']

- name: get suggests a section
  files: *sites
  args: [get, applications]
  exit: 1
  says: ['did you mean `@applications`?']

- name: get suggests an application
  files: *sites
  args: [get, '@applications:ngnix']
  exit: 1
  says: ['did you mean `@applications:nginx`?']

- name: get suggests no other key for one that other nodes have
  files: *sites
  args: [get, 'db:port_read', web01]
  exit: 1
  says: ['`reclint uses` shows where']
  never_says: [did you mean]

- name: get tells of a glob that matches nothing, and answers for the others
  files: *sites
  args: [get, 'time:zone', 'wbe*', db01]
  says: ['no node matches `wbe*`; did you mean `web*`?', CET]

- name: get refuses a malformed pattern
  files: *sites
  args: [get, 'db:{a']
  exit: 2
  says: [is not a key]

- name: get does not call exports unset
  files: *sites
  args: [get, '@exports']
  exit: 2
  says: ['only `diff --key` takes']

- name: get counts maps in another order as one value
  files:
    classes/x.yml: ''
    nodes/a.yml: 'parameters: {m: {x: 1, y: 2}}'
    nodes/b.yml: 'parameters: {m: {y: 2, x: 1}}'
    nodes/c.yml: "parameters: {m: {y: 2, x: '1'}}"
  args: [get, m]
  says: [has 2 values, '2 nodes: a, b']

- name: get keeps every digit in JSON
  files:
    classes/x.yml: ''
    nodes/a.yml: 'parameters: {n: [123456789012345678901234567890]}'
  args: [get, n, --format, json]
  says: ['123456789012345678901234567890']

- name: get gives a failing node no value, and says so
  files:
    classes/a.yml: 'parameters: {port: 80}'
    nodes/good.yml: 'classes: [a]'
    nodes/bad.yml: "{classes: [a], parameters: {x: '${y}'}}"
  args: [get, port]
  says: ['Not seen: the values of 1 node (bad), on which reclass fails', '1 node: good']
  never_says: [Not set]

- name: get marks a value that an absent layer leaves open
  files: &absent
    .gitignore: classes/service
    classes/a.yml: |
      classes: [service.ntp]
      parameters:
        url: http://${host}
        pool: ${ntp}
        copy: ${pool}
    nodes/n.yml: 'classes: [a]'
  args: [get, url]
  says: ['Not seen: classes/service', 'http://${host}', with an open reference]

- name: get does not call a key unset that an open reference may hold
  files: *absent
  args: [get, 'copy:server', --format, json]
  exit: 1
  says: ['"unset": []', what open references give]

- name: nodes finds a class that is included and not here
  files: *absent
  args: [nodes, --class, service.ntp]
  says: ['not seen: classes/service']
  then: test "$(cat $OUT)" = n

- name: get hides secrets, also weak, labelled and copied ones
  files: &secrets
    classes/a.yml: |
      parameters:
        _param: {word: kiwi}
        db:
          password: ${_param:word}
          url: mysql://app:${_param:word}@db
        env:
        - {name: DB_PASSWORD, value: plum}
        - {name: API_TOKEN, value: 4711}
    nodes/n.yml: 'classes: [a]'
  args: [get, '**']
  says: ['mysql://app:<hidden>@db', 'env:0:value']
  never_says: [kiwi, plum, '4711']

- name: get shows secrets on request
  files: *secrets
  args: [get, 'db:password', --show-secrets]
  says: [kiwi]

- name: get spells out control characters
  files:
    classes/x.yml: ''
    nodes/n.yml: 'parameters: {"k\e[31m": "\e[2J"}'
  args: [get, '*']
  says: ['k\u{1b}[31m']
  never_says: ["\e"]

- name: get says that a model has no nodes
  files:
    classes/a.yml: 'parameters: {port: 80}'
  args: [get, port]
  exit: 1
  says: [this model has no nodes]

- name: nodes lists those that have a class at any depth
  files: *sites
  args: [nodes, '*01', --class, base]
  then: test "$(echo $(cat $OUT))" = 'db01 web01'

- name: nodes suggests a class
  files: *sites
  args: [nodes, --class, bsae]
  exit: 1
  says: ['there is no class `bsae`; did you mean `base`?']

- name: nodes says that the chosen nodes lack a class
  files: *sites
  args: [nodes, 'web*', --class, db]
  exit: 1
  says: ['no node that was asked has `db`']

- name: nodes suggests a glob for a part of a name
  files: *sites
  args: [nodes, eb0]
  exit: 1
  says: ['did you mean `*eb0*`?']

- name: render takes globs, and prints a node once
  files: *sites
  args: [render, 'web*', db01, '*01']
  then: test "$(echo $(grep '^[a-z]' $OUT))" = 'web01:'' web02:'' db01:'

- name: render tells of a glob that matches nothing
  files: *sites
  args: [render, 'wbe*']
  exit: 2
  says: ['did you mean `web*`?']

- name: a node whose name looks like a glob is named by it
  files:
    classes/x.yml: ''
    nodes/a[1].yml: 'parameters: {v: own}'
    nodes/a1.yml: 'parameters: {v: other}'
  args: [get, v, 'a[1]']
  says: [own]
  never_says: [other]

- name: get spells infinity in JSON as diff does
  files:
    classes/unused.yml: ''
    nodes/one.yml: 'parameters: {m: {z: .inf, a: .nan}}'
  args: [get, m, --format, json]
  then: tr -d ' \n' < "$OUT" | grep -qF '{"a":".nan","z":".inf"}'

- name: get finds a key that has kept its type, as explain does
  files:
    classes/unused.yml: ''
    nodes/one.yml: 'parameters: {items: [{80: web, true: lit, null: void}]}'
  args: [get, 'items:0:80']
  says: [web]
  then: |
    reclint get items:0:true | grep -q lit
    reclint get items:0:null --dialect reclass-rs | grep -q void

- name: get guesses a key whose characters only look alike
  files:
    classes/unused.yml: ''
    nodes/one.yml: 'parameters: {a-b-c: 1}'
  args: [get, "a\u2013b\u2013c"]
  exit: 1
  then: reclint get 'a–b–c' 2>&1 | grep -qF 'did you mean `a-b-c`'

- name: get spells a key that has kept its type in JSON as render does
  files:
    classes/unused.yml: ''
    nodes/one.yml: 'parameters: {items: [{on: a, off: b, ~: c, "True": d}]}'
  args: [get, items, --format, json]
  then: tr -d ' \n' < "$OUT" | grep -qF '{"True":"d","false":"b","null":"c","true":"a"}'

- name: get lets the +AllEnvs of one query widen the others, as reclass does
  files:
    classes/unused.yml: ''
    nodes/one.yml: |
      parameters: {all: '$[ +AllEnvs exports:ip ]', peers: '$[ exports:ip ]'}
      exports: {ip: first}
    nodes/two.yml: '{environment: dev, exports: {ip: second}}'
  args: [get, peers, one]
  says: ['one: first', 'two: second']
