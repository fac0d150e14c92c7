- name: a warning about nodes is in the verdict, and the notices stand above the edits
  files: &overridden
    classes/vendor/ntp.yml: |
      parameters:
        server: pool
    classes/site.yml: |
      classes: [vendor.ntp]
    nodes/a.yml: |
      classes: [site]
      parameters:
        server: local
    rules/ntp.yml: |
      id: ntp
      notice: Update the formula first.
      steps:
      - {move: server, to: servers, wrap: list}
  args: [migrate, --dry-run, --rules, rules, --read-only, classes/vendor]
  then: |
    head -1 "$OUT" | grep -q 'Read 1 warning about 1 node'
    for format in human markdown html json diff; do
      reclint migrate --dry-run --rules rules --read-only classes/vendor --format $format > report 2>&1
      grep -o -e 'warning about 1 node' -e 'formula first' -e '1\.5\.6' -e 'inherited:' -e 'inherited\*' \
        -e '"edits"' -e 'id="filter"' -e '^diff --git' report | head -3 | sort | tr '\n' ' ' > order
      test "$(cat order)" = '1.5.6 formula first warning about 1 node ' || { echo $format; cat order; exit 1; }
    done

- name: the verdict counts the nodes that failed before
  files:
    classes/a.yml: |
      parameters:
        old: 1
    nodes/n.yml: |
      classes: [a]
      parameters:
        url: ${missing}
  args: [mv, old, new, --dry-run]
  then: head -1 "$OUT" | grep -q '1 node that reclass fails on'

- name: an override prefix inside a value of a rule gets the notice too
  files:
    classes/a.yml: |
      parameters:
        ntp: {}
  rule:
  - set: ntp
    value: {~servers: [a]}
  args: [migrate, --dry-run]
  says: [reclass 1.5.6 or later, classes/a.yml]

- name: an override prefix that was there gets no notice
  files:
    classes/a.yml: |
      parameters:
        ~servers: [a]
        old: 1
  args: [mv, old, new, --dry-run]
  never_says: [1.5.6]

- name: a tilde in an item gets no notice, whether it is new or changes its position
  files:
    classes/a.yml: |
      parameters:
        pools: [{~servers: [a]}]
  rule:
  - append: pools
    value: {~servers: [b]}
    at: first
  args: [migrate, --dry-run]
  says: ['`pools` gets an item']
  never_says: [1.5.6]

- name: a tilde in a plain document gets no notice
  files:
    a.yml: |
      home: {}
  rule:
  - set: home
    value: {~alice: true}
  args: [migrate, --dry-run, --documents, a.yml]
  never_says: [1.5.6]

- name: a rule whose first step would take up the result of its second gets a warning
  files:
    classes/a.yml: |
      parameters:
        release: pike
    nodes/n.yml: |
      classes: [a]
  rule:
  - {replace: queens, with: rocky}
  - {replace: pike, with: queens}
  args: [migrate, --dry-run]
  says: ['A second run would change the model again: classes/a.yml', Read 1 warning about 1 node]

- name: two rules that feed each other get a warning
  files:
    classes/a.yml: |
      parameters:
        one: 1
    rules/first.yml: |
      {id: first, steps: [{move: two, to: three}]}
    rules/second.yml: |
      {id: second, steps: [{move: one, to: two}]}
  args: [migrate, --rules, rules, --rule, first, --rule, second]
  after: any
  then: 'grep -q "two: 1" classes/a.yml'
  says: [run `first` only once]

- name: a rule that settles gets no warning, and its second run no notice
  files: &site
    classes/system/ntp.yml: |
      parameters:
        linux:
          ntp:
            server: pool
          web: {log: a}
          db: {log: b}
    classes/cluster/blue.yml: |
      classes: [system.ntp]
      parameters:
        site: north
        release: queens
    nodes/n.yml: |
      classes: [cluster.blue]
  setup: |
    mkdir rules
    echo '{id: r, steps: [{move: "linux:ntp:server", to: "linux:ntp:servers", wrap: list}, {set: release, from: queens, value: queen}, {replace: north, with: south}]}' > rules/r.yml
    reclint migrate --rules rules --rule r > first
    ! grep -qi 'second run' first
  args: [migrate, --rules, rules, --rule, r]
  says: [Nothing to change]
  never_says: [Notice]

- name: each glob that matches nothing gets a notice, also beside one that matches
  files: *site
  rule:
  - set: site
    value: south
    paths: [classes/cluster/**, classes/sytem]
    except: cluster/blue.yml
  args: [migrate, --dry-run]
  says:
  - '`paths: classes/sytem` matches no file; did you mean `classes/system`?'
  - did you mean `**/cluster/blue.yml`?

- name: a misspelt key gets a suggestion, at any level
  files: *site
  rule:
  - {remove: 'linx:ntp:server'}
  - {set: linux.ntp.server, value: a}
  - {move: 'parameters:site', to: place}
  - {remove: 'ntp:server'}
  - {add: 'linx:*:port', value: 1}
  - {replace: a, with: z, in: relase}
  - {remove: 'linux:{web,dv}:log'}
  args: [migrate, --dry-run]
  says:
  - sets `linx:ntp:server`; did you mean `linux:ntp:server`?
  - sets `linux.ntp.server`; did you mean `linux:ntp:server`?
  - did you mean `site`?
  - sets `ntp:server`; did you mean `linux:ntp:server`?
  - did you mean `linux:*`?
  - did you mean `release`?
  - '`dv` in `linux:{web,dv}:log` matches no key; did you mean `db`?'

- name: a misspelt key gets its notice although the new key exists
  files: *site
  rule:
  - {move: relase, to: site}
  args: [migrate]
  says: ['did you mean `release`?']

- name: a class, a text or an old value that is nowhere gets a notice
  files: *site
  rule:
  - {remove-include: system.npt}
  - {replace-include: sytem.*, with: vendor.*}
  - {add-include: system.ntp, after: cluster.bleu}
  - {move-class: cluster.blu, to: cluster.red}
  - {replace: nowhere, with: else}
  - {set: release, from: quens, value: rocky}
  args: [migrate]
  says:
  - did you mean `system.ntp`?
  - did you mean `system.*`?
  - includes `cluster.bleu`; did you mean `cluster.blue`?
  - there is no class `cluster.blu`
  - no value holds `nowhere`
  - did you mean `queens`?

- name: a condition that holds nowhere says which part fails
  files: *site
  rule:
  - {remove: release, when: {stie: north}}
  - {remove: release, when: {site: nort}}
  args: [migrate]
  says:
  - '`when` asks about `stie`, which no view has; did you mean `site`?'
  - '`when` asks for `site: nort`, which no view has; did you mean `north`?'

- name: conditions that hold only apart get a notice
  files:
    classes/base.yml: '{}'
    nodes/a.yml: 'parameters: {site: north, role: web, old: 1}'
    nodes/b.yml: 'parameters: {site: south, role: db, old: 1}'
  rule:
  - {remove: old, when: {site: north, role: db}}
  args: [migrate]
  says: ['`when` holds nowhere that has `old`']

- name: a key that is only out of the step's reach gets a notice
  files: *site
  rule:
  - {remove: site, paths: nodes}
  - {remove: 'linux:ntp'}
  args: [migrate, --read-only, classes/system]
  says:
  - '`site` is only in files that are read-only, or left out by `paths`'
  - '`linux:ntp` is only in files that are read-only'

- name: the built-in rule says that a model has nothing for it
  files: *site
  args: [migrate]
  says: [Nothing to change, 'k8s-network-cnis: no file in use sets']

- name: among several models a notice names those that it is about
  files:
    one/classes/a.yml: 'parameters: {old: 1}'
    one/nodes/n.yml: 'classes: [a]'
    two/classes/a.yml: 'parameters: {other: 1}'
    two/nodes/n.yml: 'classes: [a]'
  rule:
  - remove: old
  args: [migrate, --dry-run]
  says: ['In two: case: no file in use sets `old`']

- name: migrate says that a named rule only reports
  files: *site
  rule:
  - forbid: site
  args: [migrate]
  says: [case only reports, check --select case]

- name: check tells of a policy that can check nothing
  files: *site
  rule:
  - {allow: version, values: [1]}
  - {forbid: '**:relase'}
  - {forbid: site, when: {stage: live}}
  - {require: site, paths: node/**}
  args: [check]
  says:
  - no file in use sets `version`
  - did you mean `**:release`?
  - asks about `stage`
  - did you mean `nodes/**`?

- name: check is quiet about a forbidden key that is absent, and a migration that is done
  files: *site
  rule:
  - {forbid: debug}
  - {move: sites, to: site}
  - {remove: legacy}
  args: [check]
  never_says: [notice]

- name: a check of one file does not take the keys of other files for missing
  files:
    classes/base.yml: '{}'
    nodes/a.yml: 'parameters: {release: one}'
    nodes/b.yml: 'parameters: {site: north}'
  rule:
  - {allow: release, values: [one]}
  args: [check, nodes/b.yml]
  never_says: [notice]

- name: a glob with braces is told that they are no choice
  files:
    classes/a.yml: |
      parameters: {}
    data/a.yml: |
      port: 80
  args: [check, --documents, 'data/*.{yml,json}']
  says: ['a glob has no `{a,b}`']

- name: a glob for an absent class matches by any ending
  files:
    classes/base.yml: 'classes: [vendor.ntp]'
  args: [check, --read-only, classes/vendor/ntp.yaml]
  exit: [0, 1]
  never_says: [matches no file]

- name: a glob for an absent class matches in a mounted repo
  files:
    base.yml: 'classes: [system.vendor.ntp]'
  args: [check, --mount, system, --read-only, vendor/ntp.yml]
  exit: [0, 1]
  never_says: [matches no file]

- name: a comment may ignore a built-in rule that the command does not run
  args: [mv, 'a:old', 'a:new', --dry-run]
  files:
    classes/a.yml: |
      parameters:
        a:
          old: 1
        y: 1  # reclint: ignore[k8s-calico-keys]
        z: 1  # reclint: ignore[k8s-calico-key]
  says: ['`k8s-calico-key`, which is no lint or rule']
  never_says: ['`k8s-calico-keys`, which is no lint or rule']
