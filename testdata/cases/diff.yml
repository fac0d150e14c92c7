# `diff`: causes, filters and the summary.
- name: diff blames the file that sets a parameter, not the one that reads it
  files: &model
    classes/defaults.yml: |
      parameters:
        _param: {version: 1, tier: gold}
    classes/app.yml: |
      classes: [defaults]
      parameters:
        app:
          image: shop:${_param:version}
          plan: ${plans:${_param:tier}}
          jobs:
          - {name: web, count: 1}
          - {name: db, count: 1}
          ports: [80, 443]
        plans: {gold: 1, iron: 2}
    classes/extra.yml: |
      applications: [cron]
      parameters:
        cron: {daily: {hour: 3, user: root}}
    classes/one.yml: 'parameters: {mode: one}'
    classes/two.yml: 'parameters: {mode: two}'
    classes/site.yml: 'classes: [app, one, two]'
    nodes/db01.yml: 'classes: [site]'
    nodes/web01.yml: 'classes: [site]'
  setup: |
    git init -q . && git add -A && git commit -qm start
    sed -i 's/version: 1/version: 2/; s/gold/iron/' classes/defaults.yml
    echo '# a comment' >> classes/app.yml
  args: [diff, --stat]
  says: ['2      4     classes/defaults.yml']
  never_says: [classes/app.yml, no single file, 'shop:2']

- name: diff blames the file that starts to include a class
  files: *model
  setup: &include |
    git init -q . && git add -A && git commit -qm start
    sed -i 's/two/two, extra/' classes/site.yml
  args: [diff]
  says: [Caused by classes/site.yml, '+ - cron', '+ cron:']
  never_says: [extra.yml, no single file]

- name: diff blames the file that puts its includes in another order
  files: *model
  setup: |
    git init -q . && git add -A && git commit -qm start
    sed -i 's/one, two/two, one/' classes/site.yml
  args: [diff]
  says: [Caused by classes/site.yml, '+ mode: one']

- name: diff blames the file that drops an override
  files: *model
  setup: |
    git init -q . && git add -A && git commit -qm start
    echo 'parameters: {}' > classes/two.yml
    echo '# a comment' >> classes/one.yml
  args: [diff]
  says: [Caused by classes/two.yml]
  never_says: [one.yml]

- name: diff blames the file that starts to replace a parent
  files:
    classes/a.yml: 'parameters: {m: {gone: 1, l: [1]}}'
    classes/b.yml: 'parameters: {m: {l: [2]}}'
    nodes/n.yml: 'classes: [a, b]'
  setup: git init -q . && git add -A && git commit -qm start && sed -i 's/{m/{~m/' classes/b.yml
  args: [diff, --stat]
  says: ['1      2     classes/b.yml']

- name: diff blames the file that mends a duplicate key
  files:
    classes/a.yml: |
      parameters:
        m:
          x: 1
        m:
          y: 2
    nodes/n.yml: 'classes: [a]'
  setup: git init -q . && git add -A && git commit -qm start && sed -i 4d classes/a.yml
  args: [diff]
  says: [Caused by classes/a.yml]

- name: diff follows a derived node into its master
  files:
    classes/cluster/oak/init.yml: 'parameters: {_param: {web_address: 10.0.0.1}}'
    classes/cluster/oak/web.yml: "parameters: {bind: '${_param:address}'}"
    classes/cluster/oak/config.yml: |
      classes: [cluster.oak]
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web01
                domain: oak.local
                classes: [cluster.oak.web]
                params: {address: '${_param:web_address}'}
    nodes/cfg.yml: 'classes: [cluster.oak.config]'
  setup: git init -q . && git add -A && git commit -qm start && sed -i s/0.1/0.2/ classes/cluster/oak/init.yml
  args: [diff, --node, 'web*']
  says: [Caused by classes/cluster/oak/init.yml, '+ bind: 10.0.0.2']
  never_says: [config.yml]

- name: diff keeps one change in JSON where two files cause it
  files: *model
  setup: |
    git init -q . && git add -A && git commit -qm start
    for node in nodes/*; do echo '{classes: [site], parameters: {mode: own}}' > $node; done
  args: [diff, --format, json]
  says: ['"path": "nodes/db01.yml"', '"path": "nodes/web01.yml"']
  never_says: ['"cause"']
  then: test $(grep -c '"after"' $OUT) = 1

- name: diff shows named items in another order
  files: *model
  setup: &reorder |
    git init -q . && git add -A && git commit -qm start
    sed -i 's/name: web/name: x/; s/name: db/name: web/; s/name: x/name: db/; s/80, 443/443, 80/' classes/app.yml
  args: [diff]
  says: ["    jobs:\n-   # in the order [web, db]\n+   # in the order [db, web]", '+   - 443']

- name: diff lists a reordering apart from the changes in JSON
  files: *model
  setup: *reorder
  args: [diff, --key, 'app:jobs', --format, json]
  says: ['"changes": []', "\"reordered\": [\n    {\n      \"key\": \"app:jobs\""]

- name: diff calls an inserted item no reordering
  files: *model
  setup: |
    git init -q . && git add -A && git commit -qm start
    sed -i 's/^    jobs:/&\n    - {name: cache, count: 1}/' classes/app.yml
  args: [diff, --key, 'app:jobs:*:count']
  says: ["  - name: cache\n+     count: 1"]
  never_says: [in the order, 'name: web', 'name: db']

- name: diff --key looks inside a map that is added whole
  files: *model
  setup: *include
  args: [diff, --key, '**:hour', --node, 'db*']
  says: ['1 node compared (only `db*`; only in `**:hour`): 1 changed.', '+     hour: 3']
  never_says: [root, web01, '@applications']

- name: diff --key takes applications
  files: *model
  setup: *include
  args: [diff, --key, '@applications']
  says: ['+ - cron']
  never_says: [daily]

- name: diff --key says what it has compared
  files: *model
  setup: *include
  args: [diff, --key, app]
  says: ['2 nodes compared (only in `app`): no difference.']

- name: diff refuses a key that no node has
  files: *model
  setup: *include
  args: [diff, --key, 'app:imgae']
  exit: 2
  says: ['did you mean `app:image`?']
  never_says: [no difference]

- name: diff refuses a glob that matches no node
  files: *model
  setup: *include
  args: [diff, --node, 'wbe*']
  exit: 2
  says: ['did you mean `web*`?']

- name: diff --node finds a node that is gone
  files: *model
  setup: git init -q . && git add -A && git commit -qm start && rm nodes/db01.yml
  args: [diff, --node, db01]
  says: [1 removed]

- name: diff --key still reports a node that starts failing
  files: *model
  setup: git init -q . && git add -A && git commit -qm start && rm classes/one.yml
  args: [diff, --key, app, --stat]
  exit: 1
  says: ['2 nodes: classes/site.yml:1: class `one` does not exist']

- name: diff --key hides a secret that it picks out of a list
  files:
    classes/a.yml: 'parameters: {env: [{name: DB_PASSWORD, value: plum}]}'
    nodes/n.yml: 'classes: [a]'
  setup: git init -q . && git add -A && git commit -qm start && sed -i s/plum/kiwi/ classes/a.yml
  args: [diff, --key, 'env:0:value']
  says: ['value: <hidden>']
  never_says: [plum, kiwi]

- name: a long diff opens with a screenful, and --stat has every file
  files:
    nodes/n.yml: 'classes: [all]'
  setup: |
    mkdir classes && echo 'classes:' > classes/all.yml
    for n in $(seq 10 29); do echo "- c$n" >> classes/all.yml; echo "parameters: {k$n: old}" > classes/c$n.yml; done
    git init -q . && git add -A && git commit -qm start && sed -i s/old/new/ classes/c*.yml
  args: [diff]
  says: ['+ k29: new']
  then: |
    head -24 $OUT | grep -q 'and 5 more files' && test $(reclint diff --stat | grep -c classes/c) = 20
