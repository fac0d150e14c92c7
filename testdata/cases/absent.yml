# What is said of layers that are not on disk, and how they are supplied.

# open-reference

- name: an open parameter is one finding for each cluster, with a class that defines it
  files: &open_model
    .gitignore: |
      classes/service/
    classes/web.yml: |
      classes: [service.nginx-proxy.server]
      parameters:
        bind: ${_param:address}
        listen: ${_param:address}
        workers: ${_param:nginx_proxy_workers}
        user: ${nginx:server:user}
    classes/cluster/blue/init.yml: |
      classes: [web]
    classes/cluster/green/init.yml: |
      classes: [web]
    classes/cluster/red/init.yml: |
      classes: [web]
      parameters:
        _param: {address: 10.0.0.1}
    nodes/blue1.yml: 'classes: [cluster.blue]'
    nodes/blue2.yml: 'classes: [cluster.blue]'
    nodes/green1.yml: 'classes: [cluster.green]'
    nodes/red1.yml: 'classes: [cluster.red]'
  args: [check]
  findings: ['open-reference classes/web.yml:3', 'open-reference classes/web.yml:3']
  says: ['in cluster `blue`', 'in cluster `green`', '`cluster.red` defines it for another cluster', '"key": "_param:address"']
  never_says: [nginx_proxy_workers, red1]

- name: an absent submodule may define any parameter
  files:
    .gitmodules: |
      [submodule "system"]
        path = classes/system
    nodes/web1.yml: |
      classes: [system.defaults]
      parameters:
        bind: ${_param:address}
  setup: mkdir -p classes/system
  args: [check]
  says: ['No findings', 'Not seen: the submodule classes/system', 'git submodule update --init']

- name: since a revision, a newly open reference is reported whatever its name
  files: *open_model
  setup: |
    git init -q && git add -A && git commit -qm start
    echo '  timeout: ${_param:nginx_proxy_timeout}' >> classes/web.yml
  args: [check, --since, HEAD]
  says: ['_param:nginx_proxy_timeout']
  never_says: [nginx_proxy_workers, '_param:address']

- name: an open reference is new to a cluster that loses the definition
  files: *open_model
  setup: |
    git init -q && git add -A && git commit -qm start
    echo 'classes: [web]' > classes/cluster/red/init.yml
  args: [check, --since, HEAD]
  findings: ['open-reference classes/web.yml:3']
  says: [red1]
  never_says: [blue1]

- name: diff counts a node with a newly open reference as likely to fail
  files: *open_model
  setup: |
    git init -q && git add -A && git commit -qm start
    echo 'classes: [web]' > classes/cluster/red/init.yml
  args: [diff]
  exit: 1
  says: ['1 likely to fail', red1, '_param:address']

- name: diff does not take the open references of a renamed node for new ones
  files: *open_model
  setup: git init -q && git add -A && git commit -qm start && mv nodes/blue1.yml nodes/blue3.yml
  args: [diff]
  never_says: [likely to fail]

- name: diff reports a newly open reference in a node that fails already
  files:
    classes/web.yml: "parameters: {_param: {port: 80}, bind: '${_param:port}'}"
    nodes/web1.yml: 'classes: [web, gone]'
  setup: git init -q && git add -A && git commit -qm start && sed -i 's/port. 80//' classes/web.yml
  args: [diff]
  exit: 1
  says: ['nothing in sight defines `${_param:port}`']

- name: a misspelt reference stands for the open one, and has its nodes
  files:
    .gitignore: |
      classes/service/
    classes/web.yml: |
      classes: [service.nginx]
      parameters:
        _param: {bind_address: 10.0.0.1}
        bind: ${_param:bind_adress}
        listen: ${_param:bind_address}
    nodes/web1.yml: 'classes: [web]'
  args: [check]
  findings: ['misspelt-reference classes/web.yml:4']
  says: ['"web1"']

- name: a misspelt definition stands for the open reference, and has its own key
  files:
    .gitignore: |
      classes/service/
    classes/web.yml: |
      classes: [service.nginx]
      parameters:
        _param: {bind_adress: 10.0.0.1}
        bind: ${_param:bind_address}
    nodes/web1.yml: 'classes: [web]'
  args: [check]
  findings: ['misspelt-param classes/web.yml:3']
  says: ['"web1"', '"key": "_param:bind_adress"']

- name: an old slip is news to a node that only now includes it
  files:
    .gitignore: |
      classes/service/
    classes/web.yml: |
      parameters:
        _param: {bind_address: 10.0.0.1}
        bind: ${_param:bind_adress}
        listen: ${_param:bind_address}
    nodes/web1.yml: 'classes: [service.nginx]'
  setup: |
    git init -q && git add -A && git commit -qm start
    echo 'classes: [service.nginx, web]' > nodes/web1.yml
  args: [check, --since, HEAD]
  findings: ['open-reference classes/web.yml:3']

# --formulas

- name: a folder of checkouts supplies the classes of formulas
  files: &formula_model
    formulas/salt-formula-nginx/metadata/service/server.yml: |
      parameters:
        nginx: {user: www, bind: '${_param:address}'}
    model/.gitignore: |
      classes/service/
    model/nodes/web1.yml: |
      classes: [service.nginx.server]
      parameters:
        _param: {address: 10.0.0.1}
    model/classes/base.yml: 'parameters: {}'
  cwd: model
  args: [render, web1, --formulas, ../formulas]
  says: ['user: www']
  never_says: [not seen]

- name: Salt's formula folder supplies them too
  files: *formula_model
  setup: |
    mkdir -p salt/env/_formulas salt/reclass/service
    mv formulas/salt-formula-nginx/metadata/service salt/reclass/service/nginx
  cwd: model
  args: [render, web1, --formulas, ../salt]
  says: ['user: www']

- name: a formula has the name in its metadata
  files: *formula_model
  setup: |
    mv formulas/salt-formula-nginx formulas/web-server
    echo 'name: nginx' > formulas/web-server/metadata.yml
    echo 'formulas: [../formulas]' > model/reclint.yml
  cwd: model
  args: [render, web1]
  says: ['user: www']

- name: with the formulas, a parameter that only they read is known to be missing
  files: *formula_model
  setup: "echo 'classes: [service.nginx.server]' > model/nodes/web1.yml"
  cwd: model
  args: [check, --formulas, ../formulas]
  exit: 1
  findings: ['unresolved-reference nodes/web1.yml:1']

- name: a class that a supplied formula lacks is missing, and one of another formula is absent
  files: *formula_model
  setup: "echo 'classes: [service.nginx.servre, service.redis.server]' > model/nodes/web1.yml"
  cwd: model
  args: [check, --formulas, ../formulas]
  exit: 1
  findings: ['class-not-found nodes/web1.yml:1']
  says: ['did you mean `service.nginx.server`?', 'the formula classes of `redis`']

- name: the classes of a formula are never edited
  files: *formula_model
  cwd: model
  args: [mv, '_param:address', '_param:ip', --formulas, ../formulas]
  exit: 1

- name: a folder with no formula is refused
  files: *formula_model
  cwd: model
  args: [check, --formulas, classes]
  exit: 2
  says: ['no formula in classes']

- name: all missing formula classes are one finding, which names both flags
  files:
    classes/db.yml: 'classes: [service.mysql.server]'
    classes/web.yml: 'classes: [service.nginx.server, service.redis.server]'
  args: [check]
  exit: 1
  findings: ['class-not-found classes/db.yml:1']
  says: [--formulas, --ignore-missing]
  then: reclint check --format gitlab | grep -q -e --formulas

# Templates

- name: a tracked template of a class is an absent layer
  files:
    classes/net/init.yml.j2: |
      parameters:
        _param: {mtu: {{ mtu }}, link_speeds: 1}
    nodes/web1.yml: |
      classes: [net]
      parameters:
        mtu: ${_param:mtu}
  args: [check]
  findings: []
  says: ['what is generated from classes/net/init.yml.j2']

- name: what a template sets or reads is no slip
  files:
    classes/net.yml.j2: |
      parameters:
        _param: {db_hosts: {{ hosts }}}
        speed: ${_param:link_speeds}
    classes/web.yml: |
      parameters:
        _param: {db_host: a, link_speeds: 1, link_speed: 2}
        all: ${_param:db_hosts} ${_param:db_host} ${_param:link_speed}
  args: [check]
  findings: []

- name: moving a class names the template that includes it
  files:
    classes/base.yml: 'parameters: {port: 80}'
    classes/web.yml.j2: |
      classes:
      - base
  args: [mv, --class, base, common]
  after: any
  says: ['classes/web.yml.j2:2']

- name: a move names each line of a template, also for the new name
  files: &templated
    classes/base.yml: 'parameters: {port: 80}'
    classes/net.yml.j2: |
      parameters:
        mtu: {{ mtu }}
        listen: ${port}
        connect: ${port}
  args: [mv, port, mtu]
  after: any
  says: ['`port`; change them by hand: classes/net.yml.j2:3, classes/net.yml.j2:4', '`mtu` already: classes/net.yml.j2:2']

- name: a key that only a template sets is refused with that template
  files: *templated
  args: [mv, mtu, size]
  exit: 2
  says: ['classes/net.yml.j2:2']

- name: a class that is only a template is refused with that template
  files: *templated
  args: [mv, --class, net, network]
  exit: 2
  says: ['is generated from classes/net.yml.j2']

- name: a class does not move onto one that is generated
  files: *templated
  args: [mv, --class, base, net]
  exit: 1
  says: ['is generated from classes/net.yml.j2']

# The verdict

- name: a patch comes with what was not seen
  files: *open_model
  args: [mv, workers, processes, --dry-run, --format, diff]
  says: ['Not seen: classes/service']

- name: the verdict of a move says what was not seen
  files: *open_model
  args: [mv, workers, processes, --dry-run]
  then: head -1 "$OUT" | grep -q 'Not seen. classes/service'

- name: the JSON of a migration lists it
  files: *open_model
  args: [mv, workers, processes, --dry-run, --format, json]
  says: ['"unseen"', '"remedy": "give a folder with all the model''s formulas with --formulas DIR"']

- name: no difference is said together with what was not seen
  files: *open_model
  setup: git init -q && git add -A && git commit -qm start
  args: [diff]
  then: grep 'no difference' "$OUT" | grep -q 'Not seen. classes/service'

- name: explain says what was not seen
  files: *open_model
  args: [explain, red1, bind]
  says: ['not seen: classes/service']

- name: a lint that could not look says so
  files: *open_model
  args: [check, --select, unused-param]
  says: ['what `unused-param` would find in']

- name: the count of read-only findings names a flag that shows them
  files:
    reclint.yml: 'read-only: [classes/vendor]'
    classes/vendor/ntp.yml: 'parameters: {port: 1, port: 1}'
    nodes/web1.yml: 'classes: [vendor.ntp]'
  args: [check]
  says: ['1 finding', '--writable classes/vendor']
  then: reclint check --writable classes/vendor | grep -q duplicate-key

# One cause

- name: a name that is missing at several places is one finding
  files:
    classes/db.yml: |
      parameters:
        db: ${_param:address}
    classes/web.yml: |
      parameters:
        bind: ${_param:address}
        listen: ${_param:address}
    nodes/web1.yml: 'classes: [db, web]'
  args: [check]
  exit: 1
  says: ['1 error', 'classes/web.yml:2', 'classes/web.yml:3']

- name: ignoring one place of a missing name leaves the others
  files:
    classes/web.yml: |
      parameters:
        bind: ${_param:address}  # reclint: ignore[unresolved-reference]
        listen: ${_param:address}
    nodes/web1.yml: 'classes: [web]'
  args: [check]
  exit: 1
  findings: ['unresolved-reference classes/web.yml:3']

- name: a fault of a read-only class is one finding, however many classes include it
  files:
    reclint.yml: 'read-only: [classes/vendor]'
    classes/vendor/ntp.yml: 'parameters: ['
    nodes/web1.yml: 'classes: [vendor.ntp]'
    nodes/web2.yml: 'classes: [vendor.ntp]'
  args: [check, --format, concise]
  exit: 1
  says: ['nodes/web1.yml:1:11: error[yaml-syntax]', '(and at 1 more place)']
  never_says: [nodes/web2.yml, not seen]
