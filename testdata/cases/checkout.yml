# Git, settings and hooks as people have them.

# Revisions

- name: since compares with the merge base, so what the other branch has mended is not new
  files:
    classes/app.yml: 'parameters: {port: 1, port: 2}'
    nodes/web1.yml: 'classes: [app]'
  setup: |
    git init -q -b trunk && git add -A && git commit -qm start && git branch topic
    echo 'parameters: {port: 2}' > classes/app.yml && git commit -qam mend
    git checkout -q topic
  args: [check, --since, trunk]
  findings: []

- name: a node that starts failing is new although another is mended
  files:
    classes/app.yml: "parameters: {bind: '${address}'}"
    nodes/web1.yml: 'classes: [app]'
    nodes/web2.yml: '{classes: [app], parameters: {address: a}}'
  setup: |
    git init -q && git add -A && git commit -qm start
    mv nodes/web1.yml spare && mv nodes/web2.yml nodes/web1.yml && mv spare nodes/web2.yml
  args: [check, --since, HEAD]
  exit: 1
  findings: ['unresolved-reference classes/app.yml:1']
  says: [web2]

- name: since says so if it finds no merge base
  files: &small_model
    classes/app.yml: |
      parameters:
        port: 80
        name: a name that is long enough for git to follow this file
    nodes/web1.yml: 'classes: [app]'
  setup: |
    git init -q -b trunk && git add -A && git commit -qm start
    git checkout -q --orphan topic && git commit -qm other
  args: [check, --since, trunk]
  says: ['where `trunk` and HEAD part', 'git fetch --unshallow']

- name: three dots leave out what the other branch has changed
  files: *small_model
  setup: |
    git init -q -b trunk && git add -A && git commit -qm start && git branch topic
    sed -i s/80/81/ classes/app.yml && git commit -qam port
  args: [diff, trunk...topic]
  says: [no difference]
  then: reclint diff trunk..topic | grep -q 81

- name: a class that git shows as renamed is suggested, whatever its new name
  files: *small_model
  setup: |
    git init -q && git add -A && git commit -qm start
    mkdir classes/shop && git mv classes/app.yml classes/shop/init.yml
  args: [check]
  exit: 1
  says: ['did you mean `shop`?']

- name: so is one that was renamed twice in earlier commits, and in diff
  files: *small_model
  setup: |
    git init -q && git add -A && git commit -qm start
    git mv classes/app.yml classes/store.yml && git commit -qm one
    git mv classes/store.yml classes/shop.yml && git commit -qm two
  args: [diff, HEAD~2]
  exit: 1
  says: ['did you mean `shop`?']

- name: so is one that is renamed in a revision that is not checked out
  files: *small_model
  setup: |
    git init -q -b trunk && git add -A && git commit -qm start && git checkout -qb topic
    git mv classes/app.yml classes/shop.yml && git commit -qm move && git checkout -q trunk
  args: [diff, trunk..topic]
  exit: 1
  says: ['did you mean `shop`?']

- name: the keys of a renamed class are not reported as missing too
  files:
    classes/base.yml: 'parameters: {port: 80}'
    nodes/web1.yml: "{classes: [base], parameters: {bind: '${port}'}}"
  setup: git init -q && git add -A && git commit -qm start && git mv classes/base.yml classes/common.yml
  args: [check]
  exit: 1
  findings: ['class-not-found nodes/web1.yml:1']

- name: since refuses a range that does not end at the working tree
  files: *small_model
  setup: |
    git init -q -b trunk && git add -A && git commit -qm start && git checkout -qb topic
    git commit -q --allow-empty -m more && git checkout -q trunk
  args: [check, --since, trunk...topic]
  exit: 2
  says: ['`topic` is not checked out']
  then: git checkout -q topic && reclint check --since trunk...topic

- name: what a sparse checkout leaves out is named, and is not taken as removed
  files: *small_model
  setup: |
    cp nodes/web1.yml nodes/web2.yml && git init -q && git add -A && git commit -qm start
    git sparse-checkout set --no-cone '/*' '!/nodes/web2.yml'
  args: [diff]
  says: [no difference, 'nodes/web2.yml, which this sparse checkout leaves out']
  then: reclint mv port http_port --dry-run | head -1 | grep -q 'sparse checkout'

- name: a filter that fails is named
  files: *small_model
  setup: |
    echo 'classes/app.yml filter=coded' > .gitattributes
    git init -q && git add -A && git commit -qm start && echo '# A change.' >> classes/app.yml
    git config filter.coded.smudge false && git config filter.coded.required true
  args: [diff]
  exit: 2
  says: ['the git filter of classes/app.yml']
  never_says: ['\n']

- name: a fault behind a git filter is old if the revision has it too
  files:
    .gitattributes: 'classes/vault.yml filter=coded'
    classes/vault.yml: 'parameters: {port: 1, port: 2}'
    nodes/web1.yml: 'classes: [vault]'
  setup: |
    git init -q && git config filter.coded.clean base64 && git config filter.coded.smudge 'base64 -d'
    git add -A && git commit -qm start
    printf '\n# A change.\n' >> classes/vault.yml
  args: [check, --since, HEAD]
  findings: []

- name: a file that git-crypt has locked is named as such
  files: *small_model
  setup: printf '\000GITCRYPT\000\377\376' > classes/app.yml
  args: [check]
  exit: 1
  says: [git-crypt unlock]

- name: diff works in a linked worktree
  files:
    main/classes/app.yml: 'parameters: {port: 80}'
    main/nodes/web1.yml: 'classes: [app]'
  setup: |
    cd main && git init -q && git add -A && git commit -qm start && git worktree add -q ../second
    sed -i s/80/81/ ../second/classes/app.yml
  cwd: second
  args: [diff]
  says: ['81']

- name: a tracked class that matches an ignore pattern is edited
  files:
    .gitignore: 'local.yml'
    classes/local.yml: 'parameters: {ttl: 60}'
    nodes/web1.yml: 'classes: [local]'
  setup: git init -q && git add -Af && git commit -qm start
  args: [mv, ttl, lifetime]
  after:
    classes/local.yml: 'parameters: {lifetime: 60}'

- name: classes outside the repository are named as not compared
  files:
    shared/app.yml: 'parameters: {port: 80}'
    site/reclass-config.yml: 'classes_uri: ../shared'
    site/nodes/web1.yml: 'classes: [app]'
  setup: cd site && git init -q && git add -A && git commit -qm start
  cwd: site
  args: [diff]
  exit: [0, 1]
  says: ['Not seen: the changes in ../shared']

# Settings

- name: flags may be written as numbers
  files:
    reclass-config.yml: |
      ignore_class_notfound: 1
      compose_node_name: 0
    classes/app.yml: 'parameters: {port: 80}'
    nodes/eu/web1.yml: 'classes: [app, optional]'
  args: [check]
  gets:
    web1: {port: 80}

- name: the end of the server's path is found in the checkout
  files:
    reclass-config.yml: 'inventory_base_uri: /srv/salt/inventory'
    inventory/classes/app.yml: 'parameters: {port: 80}'
    inventory/nodes/web1.yml: 'classes: [app]'
  args: [check]
  gets:
    web1: {port: 80}

- name: mixed storage of folders is read
  files:
    reclass-config.yml: |
      storage_type: mixed
      nodes_uri: {storage_type: yaml_fs, uri: hosts}
      classes_uri: {storage_type: yaml_fs, uri: roles}
    roles/app.yml: 'parameters: {port: 80}'
    hosts/web1.yml: 'classes: [app]'
  args: [check]
  gets:
    web1: {port: 80}

- name: storage in git is refused by name
  files:
    reclass-config.yml: |
      storage_type: mixed
      classes_uri: {storage_type: yaml_git, repo: 'file:///srv/classes'}
    classes/app.yml: 'parameters: {port: 80}'
  args: [check]
  exit: 2
  says: ['yaml_git']

- name: so is such storage for the whole model
  files: *small_model
  setup: "echo 'storage_type: yaml_git' > reclass-config.yml"
  args: [check]
  exit: 2
  says: ['yaml_git']

- name: a server's nodes folder of another name is not taken for nodes
  files: *small_model
  setup: "echo 'nodes_uri: /srv/salt/hosts' > reclass-config.yml"
  args: [check]
  exit: [1, 2]
  says: [/srv/salt/hosts]

- name: a nodes folder that is configured and missing is an error
  files:
    reclass-config.yml: 'nodes_uri: hosts'
    classes/app.yml: 'parameters: {port: 80}'
  args: [check]
  exit: [1, 2]
  says: [hosts]
  never_says: [No findings]

# Hooks

- name: the hook sees what a deletion breaks
  files: *small_model
  setup: git init -q && git add -A && git commit -qm start && git rm -q classes/app.yml && mkdir classes
  args: [check, --pre-commit, --]
  exit: 1
  says: [class-not-found]

- name: the hook sees the deletion of a class that only a mapping names
  files:
    reclass-config.yml: "class_mappings: ['* base']"
    classes/app.yml: 'parameters: {}'
    classes/base.yml: 'parameters: {}'
    nodes/web1.yml: 'classes: [app]'
  setup: git init -q && git add -A && git commit -qm start && git rm -q classes/base.yml
  args: [check, --pre-commit, --]
  exit: 1
  says: [class-not-found]

- name: the hook sees a deletion behind a link
  files:
    vendor/system/ntp.yml: 'parameters: {}'
    vendor/system/dns.yml: 'parameters: {}'
    nodes/web1.yml: 'classes: [system.ntp]'
  setup: |
    mkdir classes && ln -s ../vendor/system classes/system
    git init -q && git add -A && git commit -qm start && git rm -q vendor/system/ntp.yml
  args: [check, --pre-commit, --]
  exit: 1
  says: [class-not-found]

- name: the hook sees what a change of the ignored folders breaks
  files:
    .gitignore: classes/vendor
    classes/app.yml: 'classes: [vendor.ntp]'
  setup: git init -q && git add -A && git commit -qm start && echo > .gitignore && git add -A
  args: [check, --pre-commit, --, .gitignore]
  exit: 1
  says: [class-not-found]

- name: the hook sees a class that was not added to the commit
  files: *small_model
  setup: |
    git init -q && git add -A && git commit -qm start
    echo 'parameters: {}' > classes/extra.yml && echo 'classes: [app, extra]' > nodes/web1.yml && git add -u
  args: [check, --pre-commit, --, nodes/web1.yml]
  exit: 1
  says: ['the commit lacks class `extra`', 'git add classes/extra.yml']
  then: git add -A && reclint check --pre-commit -- nodes/web1.yml

- name: the hook says so if a submodule is not at the staged commit
  files:
    lib/ntp.yml: 'parameters: {ntp: pool}'
    site/nodes/web1.yml: 'classes: [system.ntp]'
  setup: |
    git() { command git -c protocol.file.allow=always "$@"; }
    (cd lib && git init -q && git add -A && git commit -qm one)
    (cd site && git init -q && git submodule -q add "file://$PWD/../lib" classes/system && git add -A && git commit -qm one)
    (cd lib && git mv ntp.yml time.yml && git commit -qm two)
    (cd site && git update-index --cacheinfo "160000,$(git -C ../lib rev-parse HEAD),classes/system")
  cwd: site
  args: [check, --pre-commit, --]
  says: ['Not seen: the staged commit of the submodule classes/system']

- name: the hook that migrates edits nothing for a deletion
  files:
    classes/app.yml: 'parameters: {kubernetes: {pool: {network: {engine: calico}}}}'
    classes/old.yml: 'parameters: {}'
  setup: git init -q && git add -A && git commit -qm start && git rm -q classes/old.yml
  args: [migrate, --pre-commit]
  says: ['no file was named, and no staged deletion']

- name: the hook checks a new link
  files:
    extra/broken.yml: 'parameters: {port: 1, port: 2}'
    classes/app.yml: 'parameters: {port: 80}'
  setup: |
    git init -q && git add -A && git commit -qm start
    ln -s ../extra/broken.yml classes/linked.yml && git add -A
  args: [check, --pre-commit, --]
  exit: 1
  says: [duplicate-key]

- name: the hook sees what an update of a submodule breaks
  files:
    lib/ntp.yml: 'parameters: {ntp: pool}'
    site/nodes/web1.yml: 'classes: [system.ntp]'
  setup: |
    git() { command git -c protocol.file.allow=always "$@"; }
    (cd lib && git init -q && git add -A && git commit -qm one)
    (cd site && git init -q && git submodule -q add "file://$PWD/../lib" classes/system && git add -A && git commit -qm one)
    (cd lib && git mv ntp.yml time.yml && git commit -qm two)
    (cd site && git submodule -q update --remote && git add -A)
  cwd: site
  args: [check, --pre-commit, --]
  exit: 1
  says: ['did you mean `system.time`?']

- name: the hook does not check the whole model for a commit that has nothing of it
  files:
    classes/app.yml: 'parameters: {port: 1, port: 2}'
  setup: git init -q && git add -A && git commit -qm start
  args: [check, --pre-commit, --]
  says: ['no file was named, and no staged deletion']
  never_says: [duplicate-key]

- name: the hook sees a class that the settings place beside the model's root
  files:
    shared/app.yml: 'parameters: {port: 80}'
    site/reclass-config.yml: 'classes_uri: ../shared'
    site/nodes/web1.yml: 'classes: [app]'
  setup: |
    git init -q && git add -A && git commit -qm start
    echo "parameters: {port: '\${absent}'}" > shared/app.yml && git add -A
  args: [check, --pre-commit, --, shared/app.yml]
  exit: 1
  says: [unresolved-reference]

# Formats

- name: GitLab gets paths from the top of the repository, and a fingerprint for each finding
  files: &nested_model
    infra/classes/app.yml: |
      parameters:
        a: {port: 1, port: 2}
        b: {port: 1, port: 2}
    infra/nodes/web1.yml: 'classes: [app]'
  setup: git init -q
  cwd: infra
  args: [check, --format, gitlab]
  exit: 1
  says: ['"check_name": "duplicate-key"', '"path": "infra/classes/app.yml"', '"begin": 3']
  then: test "$(grep '"fingerprint"' "$OUT" | sort -u | wc -l)" = 2

- name: a fingerprint in SARIF stays when lines move
  files: *nested_model
  setup: git init -q
  cwd: infra
  args: [check, --format, sarif]
  exit: 1
  says: ['"uri": "infra/classes/app.yml"']
  then: |
    prints() { grep -A1 '"partialFingerprints"' | grep -E '[0-9a-f]{16}'; }
    cd infra && before=$(prints < "$OUT")
    sed -i '1i # A comment.' classes/app.yml
    test -n "$before" && test "$before" = "$(reclint check --format sarif | prints)"

- name: check --since fails if a commit drops a submodule that the clone cannot read
  files: &dropped_submodule
    lib/ntp.yml: 'parameters: {ntp: pool}'
    site/classes/web.yml: 'classes: [system.ntp]'
    site/nodes/web1.yml: 'classes: [web]'
  setup: &drop_submodule |
    git() { command git -c protocol.file.allow=always "$@"; }
    (cd lib && git init -q && git add -A && git commit -qm one)
    (cd site && git init -q && git submodule -q add "file://$PWD/../lib" classes/system && git add -A && git commit -qm one)
    (cd site && git rm -q classes/system && git commit -qm two)
    git clone -q "file://$PWD/site" clone
  cwd: clone
  args: [check, --since, HEAD~]
  exit: 1
  says: [class-not-found, Not seen]

- name: diff fails if a commit drops a submodule that the clone cannot read
  files: *dropped_submodule
  setup: *drop_submodule
  cwd: clone
  args: [diff, HEAD~]
  exit: 1
  says: [Not seen, system.ntp]
  never_says: [no difference]

- name: check --since sees a class that is missing since its folder is no longer git-ignored
  files: &ignored_layer
    .gitignore: "classes/vendor/\n"
    classes/web.yml: 'classes: [vendor.ntp]'
    nodes/web1.yml: 'classes: [web]'
  setup: 'git init -q && git add -A && git commit -qm one && : > .gitignore'
  args: [check, --since, HEAD]
  exit: 1
  findings: ['class-not-found classes/web.yml:1']

- name: diff sees a class that is missing since a .gitignore is gone
  files: *ignored_layer
  setup: git init -q && git add -A && git commit -qm one && rm .gitignore
  args: [diff]
  exit: 1
  says: [vendor.ntp]

- name: an old finding in a tracked file stays old when the pattern that matched it goes
  files:
    .gitignore: "classes/vendor/\n"
    classes/vendor/ntp.yml: "parameters:\n  port: 1\n  port: 2\n"
    nodes/web1.yml: 'classes: [vendor.ntp]'
  setup: 'git init -q && git add -Af && git commit -qm one && : > .gitignore'
  args: [check, --since, HEAD, --deny-warnings]
  says: ['Not new, and not shown: 1 finding']

- name: an old fault stays old when classes on disk are no longer git-ignored
  files:
    .gitignore: "classes/vendor/\n"
    classes/vendor/ntp.yml: 'parameters: {ntp: pool}'
    classes/web.yml: "classes: [vendor.ntp]\nparameters: {a: '${nope}'}\n"
    nodes/web1.yml: 'classes: [web]'
  setup: 'git init -q && git add -A && git commit -qm one && : > .gitignore'
  args: [check, --since, HEAD]
  says: ['Not new, and not shown: 1 finding']

- name: check --since sees what a new .gitignore takes back
  files: *ignored_layer
  setup: git init -q && git add -A && git commit -qm one && echo '!vendor/' > classes/.gitignore
  args: [check, --since, HEAD]
  exit: 1
  findings: ['class-not-found classes/web.yml:1']

- name: diff of two commits does not take the ignore patterns of a third
  files: *ignored_layer
  setup: |
    git init -q && git add -A && git commit -qm one
    git rm -q .gitignore && git commit -qm two
    git revert --no-edit HEAD
  args: [diff, HEAD~2, HEAD~]
  exit: 1
  says: [vendor.ntp]

- name: the patterns of info/exclude hold for a revision with another .gitignore
  files:
    .gitignore: "*.swp\n"
    classes/web.yml: 'classes: [vendor.ntp]'
    nodes/web1.yml: 'classes: [web]'
  setup: |
    git init -q && git add -A && git commit -qm one
    mkdir -p .git/info && echo classes/vendor/ > .git/info/exclude && echo '*.tmp' > .gitignore
  args: [diff]
  says: [no difference]
