- name: the settings of Kapitan hold from every folder of the project
  files:
    .kapitan: |
      inventory_backend: {inventory-backend: reclass-rs}
      global: {inventory-backend: omegaconf}
      compile: {compose-node-name: true, inventory-path: ./config/inv}
    config/inv/reclass-config.yml: |
      inventory_base_uri: elsewhere
      classes_uri: library
      class_mappings: ['* base']
    config/inv/library/base.yml: 'parameters: {answer: yes, path: "${_reclass_:name:path}"}'
    config/inv/targets/east/shop.yml: ''
    templates/a.txt: ''
  args: [render]
  gets:
    east.shop: {answer: 'yes', path: east/shop}
  then: |
    for d in config config/inv config/inv/targets/east config/inv/library templates; do
      reclint -C $d render | cmp - $OUT
    done

- name: an inventory with its own reclint.yml still has the settings of the project above it
  files:
    .kapitan: 'global: {inventory-backend: omegaconf}'
    inventory/reclint.yml: ''
    inventory/classes/a.yml: ''
    inventory/targets/one.yml: ''
  cwd: inventory
  args: [check]
  exit: 2
  says: ['../.kapitan:1', omegaconf]

- name: an inventory for omegaconf is known by its references where no setting names it
  files:
    inventory/classes/db.yml: |
      parameters:
        db: {host: a, port: 1}
        url: ${db.host}:${db.port}
    inventory/targets/one.yml: 'classes: [db]'
  args: [mv, 'db:host', 'db:server']
  exit: 2
  says: ['inventory/classes/db.yml:3', omegaconf, --dialect kapicorp]

- name: one dotted reference in an inventory for reclass is a finding
  files:
    inventory/classes/db.yml: 'parameters: {db: {host: a}, url: "${db.host}"}'
    inventory/targets/one.yml: 'classes: [db]'
  args: [check]
  exit: 1
  findings: [unresolved-reference inventory/classes/db.yml]

- name: a back end that Kapitan does not have is refused
  files:
    .kapitan: 'global: {inventory-backend: reclass_rs}'
    inventory/targets/one.yml: ''
  args: [check]
  exit: 2
  says: ['did you mean `reclass-rs`']

- name: diff sees a change of .kapitan
  files:
    .kapitan: 'global: {inventory-backend: reclass}'
    inventory/targets/one.yml: 'parameters: {debug: yes}'
  setup: |
    git init -q .; git add -A; git commit -qm start
    sed -i 's/reclass/reclass-rs/' .kapitan
  args: [diff]
  says: ["+ debug: 'yes'"]

- name: a wildcard that matches nothing is an error, and one that is a class's name is that class
  files:
    .kapitan: 'global: {enable-class-wildcards: true}'
    inventory/classes/a[b].yml: 'parameters: {exact: 1}'
    inventory/classes/ab.yml: 'parameters: {matched: 1}'
    inventory/targets/one.yml: "classes: ['a[b]']"
    inventory/targets/two.yml: "classes: ['gone.*']"
  args: [check]
  exit: 1
  findings: [class-not-found inventory/targets/two.yml]
  gets:
    one: {exact: 1, matched: <unset>}

- name: a wildcard without its setting says how to turn it on
  files:
    inventory/classes/apps/mail.yml: ''
    inventory/targets/one.yml: "classes: ['apps.*']"
  args: [check]
  exit: 1
  says: [enable-class-wildcards]

- name: a class may not leave a wildcard
  files: &wildcards
    .kapitan: 'global: {enable-class-wildcards: true}'
    inventory/classes/apps/mail.yml: 'parameters: {order: [mail]}'
    inventory/classes/apps/shop.yml: 'parameters: {order: [shop]}'
    inventory/classes/spare.yml: ''
    inventory/targets/one.yml: "classes: ['apps.*']"
  args: [mv, --class, apps.mail, mail]
  exit: 1
  says: ['the wildcard `apps.*` includes `apps.mail`']

- name: a class may not enter a wildcard, even an empty one
  files: *wildcards
  args: [mv, --class, spare, apps.spare]
  exit: 1
  says: ['would include `apps.spare`']

- name: a class may not change its place among the matches of a wildcard
  files: *wildcards
  args: [mv, --class, apps.mail, apps.zulu]
  exit: 1
  says: [order]

- name: a class moves within a wildcard
  files: *wildcards
  args: [mv, --class, apps.mail, apps.post]
  after:
    inventory/classes/apps/mail.yml: null
    inventory/classes/apps/post.yml: 'parameters: {order: [mail]}'

- name: a class that a wildcard includes is not unused, and its check reaches the target
  files: *wildcards
  args: [check, --select, unused-class]
  findings: [unused-class inventory/classes/spare.yml]
  then: reclint check inventory/classes/apps/mail.yml | grep -q '1 node'

- name: diff shows the class that a wildcard newly matches
  files: *wildcards
  setup: |
    git init -q .; git add -A; git commit -qm start
    echo 'parameters: {order: [wiki]}' > inventory/classes/apps/wiki.yml
  args: [diff]
  says: [+ - wiki]

- name: removing an include says that a wildcard still brings the class in
  files: *wildcards
  rule:
  - remove-include: apps.mail
  args: [migrate]
  exit: 1
  says: ['the wildcard `apps.*`']

- name: a ref with no file is reported once, where it is written
  files: &refs
    .kapitan: 'compile: {refs-path: ./secrets}'
    secrets/one/db: ''
    inventory/classes/db.yml: |
      parameters:
        password: ?{gpg:${_reclass_:name:short}/db}
        copy: ${password}
        url: pg://${password}@db
        field: ?{plain:one/db@user.name}
        made: ?{base64:one/token||random:str}
    inventory/targets/one.yml: 'classes: [db]'
    inventory/targets/two.yml: 'classes: [db]'
  args: [check]
  findings: ['ref-not-found inventory/classes/db.yml:2']
  says: [secrets/two/db]

- name: a ref whose file is deleted is a new finding
  files: *refs
  setup: |
    mkdir secrets/two; touch secrets/two/db
    git init -q .; git add -A; git commit -qm start
    rm secrets/two/db
  args: [check, --since, HEAD]
  findings: ['ref-not-found inventory/classes/db.yml:2']

- name: refs that git ignores and that are not here are unseen
  files:
    .gitignore: refs/
    inventory/targets/one.yml: 'parameters: {password: "?{gpg:db}"}'
  args: [check]
  findings: []
  says: [git-ignored and not here]

- name: the settings of Kapitan are checked only in its layout
  files:
    classes/a.yml: 'parameters: {kapitan: {compile: [{input_type: jinja}]}}'
    nodes/one.yml: 'classes: [a]'
  args: [check]
  findings: []

- name: a target under another name is reported at the line that gives that name
  files:
    inventory/classes/common.yml: 'parameters: {kapitan: {vars: {target: "${target_name}"}}}'
    inventory/targets/one.yml: "classes: [common]\nparameters:\n  target_name: one\n"
    inventory/targets/two.yml: "classes: [common]\nparameters:\n  target_name: one\n"
  args: [check]
  findings: ['kapitan-settings inventory/targets/two.yml:3']

- name: dotted references in a comment are no sign of omegaconf
  files:
    inventory/targets/one.yml: |
      # not ${app.name} nor ${app.port}, nor ${_kapitan_.name}
      parameters: {app: {name: a, port: 1}}
  args: [check]
  findings: []

- name: one call of omegaconf's own is a sign of it
  files:
    inventory/targets/one.yml: 'parameters: {app: {name: a}, home: "${oc.env:HOME}/${app.name}"}'
  args: [mv, 'app:name', 'app:title']
  exit: 2
  says: [omegaconf]

- name: a check of the settings in an inventory of another name covers the model
  files:
    .kapitan: 'compile: {inventory-path: config}'
    config/reclass-config.yml: "class_mappings: ['* gone']"
    config/targets/one.yml: ''
  args: [check, config/reclass-config.yml]
  exit: 1
  says: [gone]

- name: a ref needs no file if another ref of the target makes it
  files:
    inventory/targets/one.yml: 'parameters: {a: "?{gpg:db}", b: "?{gpg:db||random:str}"}'
  args: [check]
  findings: []

- name: a file with a wildcard has the types of PyYAML even with reclass-rs
  files:
    .kapitan: 'global: {inventory-backend: reclass-rs, enable-class-wildcards: true}'
    inventory/classes/apps/shop.yml: 'parameters: {theirs: no}'
    inventory/targets/one.yml: |
      classes: [apps.*]
      parameters: {own: no, count: 1_000}
  args: [check]
  findings: []
  gets:
    one: {theirs: 'no', own: false, count: 1000}

- name: a name that only the back end composes gets a notice
  files:
    inventory/reclass-config.yml: 'compose_node_name: true'
    inventory/classes/a.yml: ''
    inventory/targets/east/shop.yml: 'classes: [a]'
  args: [check]
  says: ['Kapitan calls inventory/targets/east/shop.yml `shop` and its back end calls it `east.shop`']

- name: a name that only Kapitan composes gets a notice
  files:
    .kapitan: 'global: {compose-target-name: true}'
    inventory/classes/a.yml: ''
    inventory/targets/_old/shop.yml: 'classes: [a]'
  args: [check]
  says: ['`_old.shop` and its back end calls it `shop`']

- name: a check from a folder beside the inventory covers all of it
  files:
    inventory/classes/a.yml: 'parameters: {a: 1, a: 2}'
    inventory/targets/one.yml: 'classes: [a]'
    templates/shop/main.conf: 'port 80'
  cwd: templates/shop
  args: [check]
  exit: 1
  says: [duplicate-key, ../../inventory/classes/a.yml]

- name: text that only has the braces of a ref stays hidden
  files:
    inventory/targets/one.yml: "parameters:\n  db:\n    password: '?{no ref hunter3abc}'\n"
  args: [mv, 'db:password', 'db:passphrase', --dry-run]
  never_says: [hunter3abc]
