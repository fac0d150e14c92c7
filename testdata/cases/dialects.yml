# What reclass-rs 0.11.0 and salt-formulas/reclass 1.7.0 give where kapicorp-reclass differs.
- name: reclass-rs types scalars as YAML 1.2, and keeps the type of a key
  files:
    nodes/one.yml: |
      environment: dev
      parameters:
        texts: [yes, 0644, 22:22, 1_000, 2024-03-01, =, '$[ exports:a ]']
        numbers: [0o644, 1e3, 0x1F]
        first: &same 1
        second: &same 2
        third: *same
        merged: {'<<': {a: 1}}
        on: kept
        items: [{~a: 1, '': 2}]
    classes/unused.yml: ''
  args: [render, --dialect, reclass-rs]
  says: ['environment: base']
  then: |
    reclint render --dialect reclass-rs --format json | tr -d ' \n' > got
    grep -qF '"texts":["yes","0644","22:22","1_000","2024-03-01","=","$[exports:a]"],"numbers":[420,1000.0,31]' got
    grep -qF '"third":2,"merged":{"a":1},"on":"kept","items":[{"a":1,"":2}]' got

- name: reclass-rs takes a default only for a key that a map lacks
  files:
    reclint.yml: 'dialect: reclass-rs'
    classes/role/web.yml: ''
    nodes/one.yml: |
      classes: ['role.${role::web}']
      parameters:
        size: 5
        known: ${size::1}
        list: ${gone::[a, 2]}
        nested: ${gone::${size}}
        text: v${gone::1.10}
    nodes/two.yml: |
      parameters:
        size: 5
        through_scalar: ${size:x::1}
        no_yaml: ${gone::[}
  args: [check]
  exit: 1
  findings: ['unresolved-reference nodes/two.yml:3', 'bad-structure nodes/two.yml:4']
  gets:
    one: {known: 5, list: [a, 2], nested: 5, text: v1.1}

- name: reclass-rs writes JSON into a string, and resolves nothing in a map with one layer
  files:
    reclass-config.yml: 'reclass_rs_compat_flags: []'
    classes/base.yml: 'parameters: {layered: {z: 1}}'
    nodes/one.yml: |
      classes: [base]
      parameters:
        nothing: null
        single: {z: 1, a: '${nothing}'}
        layered: {a: '${nothing}'}
        text: ${nothing} ${single} ${layered}
  args: [check]
  findings: []
  gets:
    one: {text: 'null {"a":"${nothing}","z":1.0} {"a":null,"z":1.0}'}

- name: reclass-rs drops what an override replaces, and keeps prefixes through a reference
  files:
    reclint.yml: 'dialect: reclass-rs'
    classes/base.yml: |
      applications: [~late]
      parameters: {gone: '${nowhere}', own: '${own}', hosts: [a], site: {ports: [80]}}
    nodes/one.yml: |
      classes: [base]
      applications: [late, kept]
      parameters:
        ~gone: [b]
        own: 1
        hosts: null
        extra: {~ports: [443]}
        site: ${extra}
  args: [render]
  never_says: [late]
  gets:
    one: {gone: [b], own: 1, hosts: null, 'site:ports': [443]}

- name: reclass-rs starts a relative name at the folder, and names a node by its path
  files:
    reclint.yml: 'dialect: reclass-rs'
    reclass-config.yml: |
      compose_node_name: true
      class_mappings: ['/^(eu)\./ zone.\\1']
      ignore_class_notfound: true
      ignore_class_notfound_regexp: [optional]
    classes/zone/eu.yml: 'classes: [site.optional]'
    classes/os/v4.12.yml: 'classes: [.common]'
    classes/os/common.yml: 'parameters: {parts: "${_reclass_:name:parts}"}'
    nodes/eu/web.lab.yml: 'classes: [os.v4.12]'
  args: [check]
  findings: []
  gets:
    eu.web.lab: {parts: [eu, web.lab]}

- name: reclass-rs refuses a null section and a byte order mark, and the findings say why
  files:
    classes/empty.yml: "classes: null\n"
    classes/marked.yml: "\uFEFFclasses: []\nparameters: {a: 1}\n"
    classes/sound.yml: "\uFEFF# The first line is a comment.\nclasses:\nparameters: {a: 1}\n"
  args: [check, --dialect, reclass-rs]
  exit: 1
  findings: [bad-structure classes/empty.yml, bad-structure classes/marked.yml]

- name: with reclass-rs an equal duplicate key names its nodes, and has a fix
  files:
    classes/shop.yml: "parameters:\n  port: 80\n  port: 80\n"
    nodes/one.yml: 'classes: [shop]'
  setup: reclint check --dialect reclass-rs --format json | tr -d ' \n' | grep -qF '"nodes":["one"]'
  args: [check, --dialect, reclass-rs, --fix]
  after:
    classes/shop.yml: "parameters:\n  port: 80\n"

- name: with reclass-rs a prefix in a list is no finding
  files:
    classes/web.yml: 'parameters: {items: [{~port: 80}]}'
  args: [check, --dialect, reclass-rs]
  findings: []

- name: a move follows a reference that has a default
  files:
    classes/shop.yml: |
      parameters:
        shop:
          size: 5
        count: ${shop:size::1}
        nested: ${gone::${shop:size}}
    nodes/one.yml: 'classes: [shop]'
  args: [mv, 'shop:size', 'shop:replicas', --dialect, reclass-rs]
  after:
    classes/shop.yml: |
      parameters:
        shop:
          replicas: 5
        count: ${shop:replicas::1}
        nested: ${gone::${shop:replicas}}

- name: a move that would give a default's key a value is refused
  files:
    classes/shop.yml: |
      parameters:
        size: 5
        count: ${replicas::1}
    nodes/one.yml: 'classes: [shop]'
  args: [mv, size, replicas, --dialect, reclass-rs]
  exit: 1
  says: [count]

- name: new text means in reclass-rs what the rule says
  files:
    reclint.yml: 'dialect: reclass-rs'
    rules/add.yml: |
      id: add
      steps:
      - set: shop:tls
        value: {enabled: yes, mode: 0640, word: 'no', hash: '1e3'}
    classes/shop.yml: |
      parameters:
        shop:
          tls: {}
    nodes/one.yml: 'classes: [shop]'
  args: [migrate, --rules, rules, --rule, add]
  after: any
  gets:
    one: {'shop:tls': {enabled: true, mode: 416, word: 'no', hash: '1e3'}}

- name: the default of a secret's reference is hidden
  files:
    reclint.yml: 'dialect: reclass-rs'
    classes/db.yml: "parameters:\n  db:\n    password: ${vault:db::hunter2abc}\n"
    nodes/one.yml: 'classes: [db]'
  args: [mv, 'db:password', 'db:passphrase', --dry-run]
  never_says: [hunter2abc]

- name: salt-formulas has the first label as the short name, and keeps a sibling's application
  files:
    reclass-config.yml: 'scalar_parameters: site'
    classes/ntp.yml: 'applications: [ntp]'
    classes/quiet.yml: 'applications: [~ntp]'
    classes/zone/eu.yml: 'parameters: {short: "${_reclass_:name:short}"}'
    nodes/web.lab.yml: |
      classes: [ntp, quiet, 'zone.${site:zone}']
      parameters: {site: {zone: eu}}
  args: [render]
  says: ["applications:\n  - ntp"]
  gets:
    web.lab: {short: web}

- name: in salt-formulas a class name cannot read a key with two layers
  files:
    classes/a.yml: 'parameters: {zone: us}'
    classes/b.yml: 'parameters: {zone: eu}'
    classes/zone/eu.yml: ''
    nodes/one.yml: "classes: [a, b, 'zone.${zone}']"
  args: [check, --dialect, salt-formulas]
  exit: 1
  says: [a single layer]

- name: switch-to names the line behind each difference, through references and lists
  files:
    classes/files.yml: |
      applications: [~late]
      parameters:
        mode: 0640
        command: chmod ${mode}
        flags:
        - a
        - off
    nodes/one.yml: |
      classes: [files]
      applications: [late]
      parameters:
        flags: [b]
  args: [diff, --switch-to, reclass-rs]
  says:
  - '1 node compared, from kapicorp to reclass-rs: 1 changed.'
  - 'command: chmod 416  # classes/files.yml:3'
  - '- false  # classes/files.yml:7'
  - '- late  # classes/files.yml:1'
  then: |
    reclint diff --switch-to reclass-rs --format json | grep -qF '"cause": "classes/files.yml:3"'

- name: switch-to lists the nodes that would fail, and those that would stop failing
  files:
    classes/twice.yml: "parameters:\n  a: 1\n  a: 1\n"
    nodes/one.yml: 'classes: [twice]'
    nodes/two.yml: 'parameters: {a: "${b::1}"}'
  args: [diff, --switch-to, reclass-rs]
  exit: 1
  says: ['1 newly failing, 1 no longer failing', 'classes/twice.yml:3', 'check --dialect reclass-rs']

- name: switch-to with a revision shows that a model is ready for the other engine
  files:
    classes/unused.yml: ''
    nodes/one.yml: 'parameters: {debug: yes}'
  setup: |
    git init -q .; git add -A; git commit -qm start
    sed -i s/yes/true/ nodes/one.yml
  args: [diff, HEAD, --switch-to, reclass-rs]
  says: [no difference]

- name: switch-to the engine that a model has is refused
  files:
    classes/unused.yml: ''
  args: [diff, --switch-to, kapicorp]
  exit: 2
  says: [--dialect]

- name: the flags of reclass-rs bring back None and dotted parts
  files:
    reclass-config.yml: |
      compose_node_name: true
      reclass_rs_compat_flags: [nested-reference-null-as-none, ComposeNodeNameLiteralDots]
    classes/unused.yml: ''
    nodes/eu/web.lab.yml: 'parameters: {nothing: null, text: "${nothing} ${_reclass_:name:path}"}'
  args: [check]
  findings: []
  gets:
    eu.web.lab: {text: None eu/web/lab}

- name: reclass-rs resolves the references in a default that is a map or a list, unless it stands in text
  files:
    classes/a.yml: ''
    reclint.yml: 'dialect: reclass-rs'
    nodes/one.yml: |
      parameters:
        size: 5
        limits: {most: '${size}'}
        usual: {count: '${size}', limits: '${limits}', list: ['n${size}', '\${kept}']}
        whole: ${gone::${usual}}
        text: x${gone::${limits}}
        most: ${whole:limits:most}
  args: [check]
  findings: []
  gets:
    one:
      whole: {count: 5, limits: {most: 5}, list: [n5, '${kept}']}
      text: 'x{"most":"${size}"}'
      most: 5

- name: a default that leads back to its own reference is a cycle
  files:
    classes/a.yml: ''
    reclint.yml: 'dialect: reclass-rs'
    nodes/one.yml: |
      parameters:
        usual: {again: '${gone::${usual}}'}
  args: [check]
  exit: 1
  findings: ['reference-cycle nodes/one.yml:2']

- name: reclass-rs takes no string for a list in its settings
  files:
    reclass-config.yml: "ignore_class_notfound: true\nignore_class_notfound_regexp: 'opt.*'"
    classes/a.yml: ''
    nodes/one.yml: 'classes: [a]'
  args: [diff, --switch-to, reclass-rs]
  exit: 2
  says: ['`ignore_class_notfound_regexp` must be a list for reclass-rs']

- name: a switch counts the nodes that fail on both engines
  files:
    classes/a.yml: ''
    nodes/one.yml: 'classes: [gone]'
    nodes/two.yml: 'classes: [a]'
  args: [diff, --switch-to, reclass-rs]
  says: [1 failing on both, reclint check --dialect reclass-rs]
  never_says: [no difference]

- name: reclass-rs gets no advice to refer to a key that is a number
  files:
    classes/unused.yml: ''
    nodes/one.yml: 'parameters: {ports: {8080: web}, name: "${ports:808o}"}'
  args: [check, --dialect, reclass-rs]
  exit: 1
  says: ['${ports:808o}']
  never_says: ['${ports:8080}']

- name: a query compares values as Python does, at any depth
  files:
    classes/unused.yml: ''
    nodes/peer.yml: 'exports: {flags: [true], id: 9007199254740993}'
    nodes/one.yml: |
      parameters:
        flags: [1]
        id: 9007199254740992
        same_flags: $[ if exports:flags == self:flags ]
        same_id: $[ if exports:id == self:id ]
  args: [nodes]
  gets:
    one: {same_flags: [peer], same_id: []}
