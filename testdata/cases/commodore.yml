- name: a package has a node for each test
  files:
    package-mail/server.yml: |
      applications: [postfix]
      parameters:
        postfix: {host: 'mail.${cluster:name}', port: '${postfix:default_port}'}
    package-mail/tests/server.yml: 'classes: [..server]'
    package-mail/renovate.yml: 'extends: [base]'
    package-mail/tests/golden/server/a.yaml: 'parameters: {a: 1, a: 2}'
  cwd: package-mail/tests
  args: [check, ..]
  findings: []
  says: [from other repos]
  gets:
    server: {'postfix:host': mail.c-green-test-1234}

- name: the global repo has a node for each choice of facts
  files:
    commodore.yml: |
      classes:
      - global.distribution.${facts:distribution}
      - global.cloud.${facts:cloud}
      - ${cluster:tenant}.${cluster:name}
    distribution/k3s.yml: 'parameters: {size: 1}'
    distribution/talos.yml: 'parameters: {size: [2]}'
    cloud/acme.yml: "classes: ['.acme.${facts:region}']"
    cloud/acme/east.yml: 'parameters: {size: 3}'
    cloud/acme/west.yml: ''
    cloud/none.yml: ''
    .gitlab-ci.yml: 'stages: [a]'
  args: [check]
  exit: 1
  findings: [merge-conflict cloud/acme/east.yml]
  says: [talos.acme.east]
  gets:
    k3s.acme.east: {size: 3}
    k3s.acme.west: {size: 1}
    talos.none: {size: [2]}

- name: a tenant's repo has a node for each cluster and each alias, and finds its id in the includes
  files: &tenant
    common.yml: |
      applications: [shop, shop as shop-test]
      parameters:
        shop:
          tz: UTC
          url: ${cluster:name}.${facts:region}/${shop:tz}
    c-one.yml: |
      classes: [t-blue.common]
      parameters:
        shop_test:
          tz: CET
    c-two.yml: 'classes: [.common]'
  args: [check]
  findings: []
  gets:
    c-one: {'shop:tz': UTC}
    c-one.shop-test: {'shop:tz': CET}
    c-two.shop-test: {'shop:tz': UTC}

- name: a move below a component is made below its alias
  files: *tenant
  args: [mv, 'shop:tz', 'shop:time:zone']
  after:
    common.yml: |
      applications: [shop, shop as shop-test]
      parameters:
        shop:
          url: ${cluster:name}.${facts:region}/${shop:time:zone}
          time:
            zone: UTC
    c-one.yml: |
      classes: [t-blue.common]
      parameters:
        shop_test:
          time:
            zone: CET

- name: a move with a wildcard of its own is made below the alias
  files: &zones
    c-one.yml: |
      applications: [shop as outlet]
      parameters:
        shop:
          web: {zone: UTC}
        outlet:
          web: {zone: CET}
  rule:
  - move: shop:*:zone
    to: shop:zones:$1
  args: [migrate]
  after: any
  gets:
    c-one: {'shop:zones:web': UTC}
    c-one.outlet: {'shop:zones:web': CET}

- name: a move is refused if the alias would append to what it used to override
  files: *zones
  rule:
  - move: shop:web:zone
    to: shop:web:zones
    wrap: list
  args: [migrate]
  exit: 1
  says: ['would be `[UTC, CET]` instead of `[CET]`']

- name: a move out of a component is refused where an alias overrides the key
  files: *tenant
  args: [mv, 'shop:tz', 'clock:tz']
  exit: 1
  says: ['`shop_test:tz` overrides `shop:tz`']

- name: a key that is removed below a component is removed below its alias
  files:
    c-one.yml: |
      applications: [shop as outlet]
      parameters:
        shop: {old: 1, port: 80}
        outlet: {old: 2, port: 81}
  rule:
  - remove: shop:old
  args: [migrate]
  after:
    c-one.yml: |
      applications: [shop as outlet]
      parameters:
        shop: {port: 80}
        outlet: {port: 81}

- name: the file of a cluster keeps its name
  files: *tenant
  args: [mv, --class, t-blue.c-one, t-blue.c-three]
  exit: 1
  says: [Commodore finds it by its name]

- name: the deprecated parameters are migrated in the includes of the global repo
  files:
    commodore.yml: "classes:\n- global.cloud.${cloud:provider}\n"
    cloud/acme.yml: "parameters:\n  zone: ${cloud:region}\n"
  args: [migrate]
  after:
    commodore.yml: "classes:\n- global.cloud.${facts:cloud}\n"
    cloud/acme.yml: "parameters:\n  zone: ${facts:region}\n"

- name: those parameters are a model's own business outside Commodore
  files:
    classes/a.yml: 'parameters: {cloud: {region: west}, zone: "${cloud:region}"}'
  args: [check]
  findings: []

- name: a folder of nodes whose names start with c- is no tenant
  files:
    reclass-config.yml: 'nodes_uri: hosts'
    classes/a.yml: 'parameters: {answer: yes}'
    hosts/c-one.yml: 'classes: [a]'
  cwd: hosts
  args: [render]
  says: ['answer: true']

- name: in a bare repo, other YAML counts once it is included, and a broken class always
  files:
    common.yml: 'classes: [shop.list]'
    list.yml: '- a'
    broken.yml: "parameters:\n  a: [\n"
    slip.yml: 'paramters: {a: 1}'
    playbook.yml: '- hosts: all'
    storage.yaml: "apiVersion: v1\nkind: StorageClass\nparameters: {a: '${'}\n"
    chart/deployment.yaml: '{{ if .Values.a }}'
  args: [check, --mount, shop]
  exit: 1
  findings: [yaml-syntax broken.yml, bad-structure list.yml, unknown-section slip.yml]

- name: in a bare repo, a class that has lost the line of its section is no other YAML
  files:
    base.yml: 'parameters: {}'
    list.yml: "# The base\n- shop.base\n"
    web.yml: "  nginx: {host: '${_param:host}'}\n"
    hosts.yml: '- shop.example.org'
    service.yaml: "apiVersion: v1\nhost: ${_param:host}\n"
  args: [check, --mount, shop]
  exit: 1
  findings: [bad-structure list.yml, unknown-section web.yml]

- name: in a compile folder the clones are edited, and what is generated or fetched is not
  files: &compile-folder
    .gitignore: inventory/
    dependencies/shop/class/defaults.yml: |
      parameters:
        shop: {tz: UTC, port: 80}
    inventory/classes/params/cluster.yml: |
      parameters:
        cluster: {name: c-one, tenant: t-blue}
    inventory/classes/global/commodore.yml: |
      classes:
      - ${cluster:tenant}.${cluster:name}
      parameters:
        shop:
          proxy: a
    inventory/classes/global/manifest.yml: '- a'
    inventory/classes/t-blue/c-one.yml: |
      applications: [shop as outlet]
      parameters:
        outlet:
          proxy: b
        shop:
          port: 81
    inventory/targets/cluster.yml: 'classes: [params.cluster, defaults.shop, global.commodore]'
    inventory/targets/outlet.yml: |
      classes: [params.cluster, defaults.shop, global.commodore]
      parameters:
        outlet: {}
        shop: ${outlet}
  setup: &clones |
    mkdir inventory/classes/defaults
    ln -s ../../../dependencies/shop/class/defaults.yml inventory/classes/defaults/shop.yml
    for d in global t-blue; do (cd inventory/classes/$d; git init -q .; git add -A; git commit -qm start); done
  args: [mv, 'shop:proxy', 'shop:gateway']
  after:
    inventory/classes/global/commodore.yml: |
      classes:
      - ${cluster:tenant}.${cluster:name}
      parameters:
        shop:
          gateway: a
    inventory/classes/t-blue/c-one.yml: |
      applications: [shop as outlet]
      parameters:
        outlet:
          gateway: b
        shop:
          port: 81
  gets:
    outlet: {'shop:gateway': b}

- name: in a compile folder the defaults of a component are not edited
  files: *compile-folder
  setup: *clones
  args: [mv, 'shop:tz', 'shop:zone']
  exit: [0, 1]
  says: [inventory/classes/defaults/shop.yml]

- name: diff and since work from inside a clone, and from the compile folder for all clones
  files: *compile-folder
  setup: *clones
  cwd: inventory/classes/t-blue
  args: [check]
  findings: []
  then: |
    cd inventory/classes/t-blue 2> /dev/null || true
    git checkout -qb topic
    printf '    old: ${gone}\n' >> c-one.yml; git commit -qam old; git tag old
    sed -i 's/81/82/' c-one.yml; printf '    new: ${lost}\n' >> c-one.yml
    reclint check --since old > since || true
    grep -q lost since; if grep -q 'gone}` is\|Not seen' since; then exit 1; fi
    sed -i '/lost/d' c-one.yml; sed -i 's/proxy: a/proxy: c/' ../global/commodore.yml
    reclint diff > own; grep -q 'port: 82' own; if grep -q proxy own; then exit 1; fi
    reclint diff old...topic | grep -q 'no difference'
    reclint -C ../../.. diff > all; grep -q 'port: 82' all; grep -q 'proxy: c' all

- name: a component is named by its defaults, whatever its checkout is called
  files:
    class/common.yml: ''
    class/defaults.yml: "parameters:\n  web_shop: {}\n"
    class/web-shop.yml: 'parameters: {a: "${gone}"}'
  args: [check]
  exit: 1
  findings: [unresolved-reference class/web-shop.yml]

- name: dots in a comment make no package of a bare repo
  files:
    base.yml: 'parameters: {answer: yes}'
    tests/one.yml: "# wait ..then check\nclasses: [system.base]\n"
  args: [render, --mount, system, --class, system.base]
  says: ['answer: true']

- name: choices of facts past the limit are unseen
  files:
    commodore.yml: "classes: ['global.a.${facts:a}', 'global.b.${facts:b}']"
  setup: mkdir a b; for n in $(seq 50); do touch a/v$n.yml b/v$n.yml; done
  args: [check]
  says: [the choices of facts past the limit of 2000]

- name: the include of a cluster's file makes no class of the other YAML in the global repo
  files:
    commodore.yml: "classes:\n- global.cloud.${facts:cloud}\n- ${cluster:tenant}.${cluster:name}\n"
    cloud/acme.yml: 'size: 1'
    cloud/charts/values.yml: 'replicas: 1'
    docker-compose.yml: 'services: {}'
    docs/antora.yml: 'title: Defaults'
  args: [check]
  exit: 1
  findings: [unknown-section cloud/acme.yml]

- name: an include that no fact leads to a class is reported
  files:
    commodore.yml: "classes:\n- global.clod.${facts:cloud}\n"
    cloud/acme.yml: ''
  args: [check]
  exit: 1
  findings: ['class-not-found commodore.yml:2']
  says: [whatever the facts]

- name: in a compile folder, a class that the facts of another cluster reach keeps its name
  files:
    inventory/classes/params/cluster.yml: 'parameters: {facts: {cloud: acme}}'
    inventory/classes/global/commodore.yml: "classes:\n- global.cloud.${facts:cloud}\n"
    inventory/classes/global/cloud/acme.yml: ''
    inventory/classes/global/cloud/other.yml: 'parameters: {size: 1}'
    inventory/targets/cluster.yml: 'classes: [params.cluster, global.commodore]'
  args: [mv, --class, global.cloud.other, global.clouds.other]
  exit: 1
  says: ['reaches `global.cloud.other`']
