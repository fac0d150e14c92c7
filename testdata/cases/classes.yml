# Renaming a cluster, patterns of classes, rules that cannot be finished, `add-include` with `at`, and
# `replace` with `regex`. tests/cases/case.rs describes the fields.

# Renaming a cluster

- name: a cluster is renamed with its name, its computed includes and its derived nodes
  files: &oak
    reclint.yml: |
      read-only: [classes/system]
    classes/system/storage.yml: |
      parameters:
        reclass:
          storage:
            node:
              web:
                name: web01
                classes: ['cluster.${_param:cluster_name}.web']
    classes/cluster/oak/init.yml: |
      parameters:
        _param:
          cluster_name: "oak"  # as the folder
          cluster_domain: oak.example
        pki: /srv/${_param:cluster_name}
    classes/cluster/oak/web.yml: |
      classes: [cluster.oak]
    classes/cluster/oak/infra/config.yml: |
      classes: [system.storage, 'cluster.oak']
    classes/cluster/elm/init.yml: |
      parameters: {_param: {cluster_name: elm}}
    classes/cluster/elm/web.yml: |
      classes: [cluster.elm]
    classes/cluster/elm/infra/config.yml: |
      classes: [system.storage, cluster.elm]
  args: [mv, --class, cluster.oak.*, cluster.ash.*, --accept-changes]
  after: &ash
    classes/cluster/oak/init.yml: null
    classes/cluster/oak/web.yml: null
    classes/cluster/oak/infra/config.yml: null
    classes/cluster/ash/init.yml: |
      parameters:
        _param:
          cluster_name: "ash"  # as the folder
          cluster_domain: oak.example
        pki: /srv/${_param:cluster_name}
    classes/cluster/ash/web.yml: |
      classes: [cluster.ash]
    classes/cluster/ash/infra/config.yml: |
      classes: [system.storage, 'cluster.ash']
  gets:
    web01.ash.local: {pki: /srv/ash}
  says:
  - '2 nodes: `pki` changes from `/srv/oak` to `/srv/ash`'
  - '`@name` changes from `web01.oak.local` to `web01.ash.local`'
  - 'change them with `replace`: classes/cluster/oak/init.yml:4'
  - whatever bootstraps the Salt master
  never_says: [elm]
  then: reclint mv --class 'cluster.oak.*' 'cluster.ash.*' | grep -q 'Nothing to change'

- name: a renaming that changes values is refused once, and names the flag
  files: *oak
  args: [mv, --class, cluster.oak.*, cluster.ash.*]
  exit: 1
  says: [1 place needs a person, 'classes/cluster/oak/init.yml:3', --accept-changes]
  never_says: [not done, computed name, Warnings]

- name: move-class renames a cluster if it accepts the effects
  files: *oak
  rule: [{move-class: cluster.oak.*, to: cluster.ash.*, effects: accept}]
  args: [migrate]
  after: *ash

- name: the effects of a renaming and of a later step are reported together
  files: *oak
  rule:
  - {move-class: cluster.oak.*, to: cluster.ash.*}
  - {replace: oak.example, with: ash.example}
  args: [migrate, --accept-changes]
  after: any
  says: ['`_param:cluster_domain` changes from `oak.example` to `ash.example`', '2 nodes: `pki` changes']

- name: a renaming that is not accepted holds back the other steps for its cluster alone
  files: *oak
  rule:
  - {move-class: cluster.oak.*, to: cluster.ash.*}
  - {add: role, value: web, paths: classes/cluster/*/web.yml}
  args: [migrate]
  exit: 1
  after:
    classes/cluster/elm/web.yml: |
      classes: [cluster.elm]
      parameters:
        role: web
  says: [2 places need a person, 'see classes/cluster/oak/init.yml:3']

- name: a part of a cluster does not take its name along
  files: *oak
  rule: [{move-class: cluster.oak.*, to: cluster.ash.*, except: classes/cluster/oak/init.yml}]
  args: [migrate, --accept-changes]
  exit: 1
  says: [computed name]

- name: a renaming follows into the files of nodes, and into entries that give the name
  files:
    classes/cluster/oak/web.yml: '{}'
    classes/cluster/oak/db.yml: '{}'
    classes/cluster/oak/master.yml: |
      parameters:
        reclass:
          storage:
            node:
              web: {name: web, classes: [cluster.<<node_cluster>>.web], params: {cluster_name: oak}}
    classes/name.yml: |
      parameters: {_param: {cluster_name: oak}}
    nodes/cfg.yml: |
      classes: [name, cluster.oak.master, 'cluster.${_param:cluster_name}.db']
    nodes/web.yml: |
      classes: [cluster.oak.web]
      parameters: {_param: {cluster_name: oak, other_cluster_name: oak}}
  args: [mv, --class, cluster.oak.*, cluster.ash.*, --accept-changes]
  after: any
  gets:
    cfg: {'_param:cluster_name': ash, 'reclass:storage:node:web:params:cluster_name': ash}
    web: {'_param:cluster_name': ash, '_param:other_cluster_name': oak}

- name: a node that would fail blocks an accepted renaming
  files:
    classes/cluster/oak/init.yml: |
      parameters:
        _param: {cluster_name: oak}
        sizes: {oak: 3}
        size: ${sizes:${_param:cluster_name}}
    nodes/n.yml: |
      classes: [cluster.oak]
  args: [mv, --class, cluster.oak.*, cluster.ash.*, --accept-changes]
  exit: 1
  says: [would fail, 'sizes:ash']

- name: a name that a read-only class gives cannot lead a computed include to the new folder
  files:
    reclint.yml: |
      read-only: [classes/system]
    classes/system/name.yml: |
      parameters: {_param: {cluster_name: oak}}
    classes/cluster/oak/web.yml: '{}'
    nodes/n.yml: |
      classes: [system.name, 'cluster.${_param:cluster_name}.web']
  args: [mv, --class, cluster.oak.*, cluster.ash.*, --accept-changes]
  exit: 1
  says: [cannot follow it]
  never_says: [--accept-changes]

- name: a cluster whose name no value holds moves without acceptance
  files:
    classes/cluster/oak/web.yml: '{}'
    nodes/n.yml: |
      classes: [cluster.oak.web]
  args: [mv, --class, cluster.oak.*, cluster.ash.*]
  after: any
  says: [No node gets anything different]

- name: a computed class that was missing before does not block a renaming
  files:
    classes/cluster/oak/init.yml: |
      parameters: {_param: {cluster_name: oak}}
    nodes/n.yml: |
      classes: [cluster.oak, 'cluster.${_param:cluster_name}.gone']
  args: [mv, --class, cluster.oak.*, cluster.ash.*, --accept-changes]
  after: any
  says: [Already failing]

- name: a cluster with a number for a name is renamed, and line ends stay
  files:
    classes/cluster/7/init.yml: "parameters:\r\n  _param:\r\n    cluster_name: 7\r\n"
  args: [mv, --class, cluster.7.*, cluster.8.*, --accept-changes]
  after:
    classes/cluster/7/init.yml: null
    classes/cluster/8/init.yml: "parameters:\r\n  _param:\r\n    cluster_name: '8'\r\n"

- name: a value that reads a master's list of classes follows a move only if that is accepted
  files: &reads-list
    classes/old.yml: '{}'
    nodes/cfg.yml: |
      parameters:
        reclass: {storage: {node: {web: {name: web, classes: [old]}}}}
        copy: ${reclass:storage:node:web:classes}
  args: [mv, --class, old, new]
  exit: 1
  says: [--accept-changes]

- name: that value changes once it is accepted
  files: *reads-list
  args: [mv, --class, old, new, --accept-changes]
  after: any
  says: ['`copy` changes from `[old]` to `[new]`']

# Patterns of classes

- name: a wildcard in the middle moves a class in each cluster, with a computed include
  files: &two-clusters
    classes/cluster/a/old/db.yml: |
      parameters: {x: a}
    classes/cluster/b/old/db.yml: |
      parameters: {x: b}
    classes/cluster/b/init.yml: |
      parameters: {site: b}
    nodes/m.yml: |
      classes: [cluster.a.old.db]
    nodes/n.yml: |
      classes: [cluster.b, 'cluster.${site}.old.db']
  args: [mv, --class, cluster.*.old.db, cluster.*.db]
  after:
    classes/cluster/a/old/db.yml: null
    classes/cluster/b/old/db.yml: null
    classes/cluster/a/db.yml: |
      parameters: {x: a}
    classes/cluster/b/db.yml: |
      parameters: {x: b}
    nodes/m.yml: |
      classes: [cluster.a.db]
    nodes/n.yml: |
      classes: [cluster.b, 'cluster.${site}.db']

- name: numbers stand for the wildcards of a folder
  files: *two-clusters
  rule: [{move-class: cluster.*.old.*, to: attic.$1.$2}]
  args: [migrate]
  after: any
  gets: {m: {x: a}, n: {x: b}}
  then: test -f classes/attic/a/db.yml && grep -qF 'attic.${site}.db' nodes/n.yml

- name: a folder that moves into itself in each cluster moves only once
  files: *two-clusters
  args: [mv, --class, cluster.*.old.*, cluster.*.old.v1.*]
  after: any
  never_says: [second run]
  then: test -f classes/cluster/b/old/v1/db.yml

- name: two classes do not move to one name
  files: *two-clusters
  args: [mv, --class, cluster.*.old.db, db]
  exit: 1
  says: ['`cluster.a.old.db` would get that name too']

- name: an obstacle in one cluster leaves the other free to move
  files:
    classes/cluster/a/old/db.yml: '{}'
    classes/cluster/a/old/web.yml: '{}'
    classes/cluster/a/new/web.yml: '{}'
    classes/cluster/b/old/db.yml: '{}'
  args: [mv, --class, cluster.*.old.*, cluster.*.new.*]
  exit: 1
  after:
    classes/cluster/b/old/db.yml: null
    classes/cluster/b/new/db.yml: '{}'
  says: [that class exists already]

- name: a computed name in a master's list follows a move in every cluster
  files:
    classes/cluster/a/old.yml: '{}'
    classes/cluster/a/infra/config.yml: |
      parameters:
        reclass:
          storage:
            node:
              one: {name: one, classes: ['cluster.${_param:cluster_name}.old']}
            class_mapping:
              all: {expression: all, node_class: {value_template: [cluster.<<node_cluster>>.old]}}
  args: [mv, --class, cluster.*.old, cluster.*.new]
  after: any
  then: test $(grep -c '[}>].new' classes/cluster/a/infra/config.yml) = 2

- name: a computed name is not rewritten if one of its classes stays
  files:
    classes/cluster/a/old.yml: '{}'
    classes/cluster/b/old.yml: '{}'
    classes/a.yml: 'parameters: {site: a}'
    classes/b.yml: 'parameters: {site: b}'
    classes/role.yml: |
      classes: ['cluster.${site}.old']
    nodes/m.yml: 'classes: [a, role]'
    nodes/n.yml: 'classes: [b, role]'
  rule: [{move-class: cluster.*.old, to: cluster.*.new, paths: classes/cluster/a}]
  args: [migrate, --accept-changes]
  exit: 1
  says: [cannot follow it]

- name: the include steps take a wildcard for exactly one part
  files:
    classes/cluster/a/ntp.yml: '{}'
    classes/cluster/a/deep/ntp.yml: '{}'
    classes/cluster/a/legacy/x.yml: '{}'
    classes/cluster/a/time.yml: '{}'
    classes/cluster/b/time.yml: '{}'
    classes/watch/a.yml: '{}'
    classes/watch/b.yml: '{}'
    nodes/n.yml: |
      classes:
      - cluster.a.ntp  # clock
      - cluster.a.deep.ntp
      - cluster.a.legacy.x
      - cluster.b.time
  rule:
  - {replace-include: cluster.*.ntp, with: cluster.$1.time}
  - {remove-include: cluster.*.legacy.*}
  - {add-include: watch.$1, after: cluster.*.time}
  args: [migrate, --accept-changes]
  after:
    nodes/n.yml: |
      classes:
      - cluster.a.time  # clock
      - watch.a
      - cluster.a.deep.ntp
      - cluster.b.time
      - watch.b
  never_says: [second run]

- name: many includes give way to one
  files:
    classes/team/all.yml: 'classes: [team.red, team.blue]'
    classes/team/blue.yml: 'parameters: {blue: 1}'
    classes/team/red.yml: 'parameters: {red: 1}'
    classes/web.yml: '{}'
    nodes/m.yml: 'classes: [team.red, team.all]'
    nodes/n.yml: |
      classes:
      - team.red
      - web
      - team.blue
  rule: [{replace-include: team.*, with: team.all, paths: nodes}]
  args: [migrate]
  after:
    nodes/m.yml: 'classes: [team.all]'
    nodes/n.yml: |
      classes:
      - team.all
      - web
  never_says: [second run]

- name: many classes cannot move to one file
  files:
    classes/team/red.yml: 'parameters: {red: 1}'
    nodes/n.yml: 'classes: [team.red]'
  args: [mv, --class, team.*, crew]
  exit: 2
  says: ['either both class names end in `.*`, or neither does']

- name: an added class that matches the anchor is no anchor itself
  files:
    classes/svc/db/init.yml: '{}'
    classes/svc/db/watch.yml: '{}'
    nodes/n.yml: 'classes: [svc.db]'
  rule: [{add-include: svc.$1.watch, before: svc.*}]
  args: [migrate]
  after:
    nodes/n.yml: 'classes: [svc.db.watch, svc.db]'
  never_says: [second run]

- name: a pattern with a wildcard gets a suggestion
  files: *two-clusters
  args: [mv, --class, cluster.*.odl.db, cluster.*.db]
  exit: 2
  says: ['did you mean `cluster.*.old.db`']

- name: a number with no wildcard is refused
  files: *two-clusters
  args: [mv, --class, cluster.*.old.db, cluster.$2.db]
  exit: 2
  says: [has 1 wildcard]

- name: a star with no wildcard is refused
  files: *two-clusters
  args: [mv, --class, cluster.a.old.db, cluster.*.db]
  exit: 2
  says: ['more `*`']

# A rule is never left half done

- name: an include is held back where a key step is refused, and another cluster goes ahead
  files: &stuck-in-a
    classes/old.yml: '{}'
    classes/new.yml: '{}'
    classes/a/base.yml: |
      classes: [old]
    classes/a/keys.yml: |
      parameters:
        x: 1
        z: 2
    classes/b.yml: |
      classes: [old]
      parameters: {x: 1}
    nodes/m.yml: 'classes: [a.base, a.keys]'
    nodes/n.yml: 'classes: [b]'
  rule: [{replace-include: old, with: new}, {move: x, to: z}]
  args: [migrate]
  exit: 1
  after: &only-b
    classes/b.yml: |
      classes: [new]
      parameters: {z: 1}
  says: [2 places need a person, 'the rule could not be finished for the same nodes; see classes/a/keys.yml:2']

- name: an include is held back where an earlier key step was refused
  files: *stuck-in-a
  rule: [{move: x, to: z}, {replace-include: old, with: new}]
  args: [migrate, --accept-changes]
  exit: 1
  after: *only-b

- name: a class move is held back with all its includes, and so are the other edits for their nodes
  files: *stuck-in-a
  rule: [{move-class: old, to: older}, {move: x, to: z}]
  args: [migrate]
  exit: 1
  never_says: [second run, no file in use]

- name: a key step is held back where the proof refuses an include
  files:
    classes/old.yml: 'parameters: {port: 80}'
    classes/a.yml: |
      classes: [old]
      parameters: {url: '${port}'}
    nodes/m.yml: |
      classes: [a]
      parameters: {mode: old}
    nodes/n.yml: 'parameters: {mode: old}'
  rule: [{set: mode, value: new}, {remove-include: old}]
  args: [migrate, --accept-changes]
  exit: 1
  after:
    nodes/n.yml: 'parameters: {mode: new}'
  says: [would fail, 'see classes/a.yml:1']

- name: the cause is named at its line although only a held step brings it about
  files:
    classes/extra.yml: '{}'
    nodes/n.yml: |
      parameters:
        old: 1
        new: 2
  rule: [{add-include: extra, at: first}, {move: old, to: halfway}, {move: halfway, to: new}]
  args: [migrate]
  exit: 1
  says: ['see nodes/n.yml:2', something else]
  never_says: [no file in use, 'n.yml:4']

- name: a read-only obstacle does not hold back the other nodes that include it
  files:
    reclint.yml: 'read-only: [classes/system]'
    classes/system/role.yml: |
      classes: ['cluster.${site}.db']
    classes/cluster/a/db.yml: '{}'
    classes/cluster/b/db.yml: '{}'
    classes/a.yml: 'parameters: {site: a, mode: old}'
    classes/b.yml: 'parameters: {site: b, mode: old}'
    nodes/m.yml: 'classes: [a, system.role]'
    nodes/n.yml: 'classes: [b, system.role]'
  rule: [{set: mode, value: new}, {move-class: cluster.a.db, to: cluster.a.sql}]
  args: [migrate]
  exit: 1
  after:
    classes/b.yml: 'parameters: {site: b, mode: new}'
  says: ['see classes/system/role.yml:1']

- name: a class in which a step is left undone is not newly included
  files:
    classes/old.yml: '{}'
    classes/new.yml: 'parameters: {x: 1, z: 2}'
    nodes/n.yml: 'classes: [old]'
  rule: [{move: x, to: z}, {replace-include: old, with: new}]
  args: [migrate]
  exit: 1
  says: ['see classes/new.yml:1']

- name: a master's list is held back for the node that it describes
  files:
    classes/old.yml: '{}'
    classes/new.yml: '{}'
    classes/cluster/a/web.yml: 'parameters: {x: 1, z: 2}'
    classes/cluster/a/infra/config.yml: |
      parameters:
        reclass: {storage: {node: {web: {name: web, classes: [old, cluster.a.web]}}}}
  rule: [{replace-include: old, with: new}, {move: x, to: z}]
  args: [migrate]
  exit: 1
  says: [could not be finished]

- name: a step outside the given paths holds back those inside
  files:
    classes/old.yml: '{}'
    classes/new.yml: '{}'
    classes/shared.yml: 'parameters: {mode: old}'
    nodes/m.yml: 'classes: [old, shared]'
    nodes/n.yml: 'classes: [old]'
  rule: [{replace-include: old, with: new}, {set: mode, value: new}]
  args: [migrate, nodes]
  exit: 1
  after:
    nodes/n.yml: 'classes: [new]'
  says: [it lies outside them, 'see classes/shared.yml:1']

- name: a node that a split condition is not about goes ahead
  files:
    classes/shared.yml: 'parameters: {x: 1}'
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: north, mode: old}
    nodes/n.yml: |
      classes: [shared]
      parameters: {site: south, mode: old}
  rule: [{set: x, value: 2, when: {site: north}}, {set: mode, value: new}]
  args: [migrate]
  exit: 1
  after:
    nodes/n.yml: |
      classes: [shared]
      parameters: {site: south, mode: new}

- name: a value that is left to a person does not hold back a node that overrides it
  files: &overridden
    classes/shared.yml: 'parameters: {x: 1}'
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: north, x: 5, mode: old}
    nodes/n.yml: |
      classes: [shared]
      parameters: {site: south}
  rule: [{move: x, to: z, when: {site: north}}, {set: mode, value: new}]
  args: [migrate]
  exit: 1
  after: any
  gets: {m: {z: 5, mode: new}}

- name: it does hold back a node whose override is removed
  files: *overridden
  rule: [{remove: x, when: {site: north}}, {set: mode, value: new}]
  args: [migrate]
  exit: 1
  says: [could not be finished]

- name: a new class, a copy and a new item are held back like any other edit
  files:
    classes/a.yml: 'parameters: {tz: UTC, list: [a], x: 1, z: 2}'
    classes/b.yml: 'parameters: {tz: UTC}'
    nodes/m.yml: 'classes: [a]'
    nodes/n.yml: 'classes: [b]'
  rule:
  - {hoist: tz, to: common}
  - {append: list, value: b}
  - {copy: list, to: other}
  - {move: x, to: z}
  args: [migrate]
  exit: 1
  after: any
  says: [could not be finished]
  then: "grep -qxF 'parameters: {tz: UTC, list: [a], x: 1, z: 2}' classes/a.yml"

- name: the other documents of a stream go ahead
  files:
    all.yml: |
      {a: 1, x: 1, z: 2}
      ---
      {a: 1, x: 1}
  rule: [{move: a, to: b}, {move: x, to: z}]
  args: [migrate, --documents, all.yml]
  exit: 1
  after:
    all.yml: |
      {a: 1, x: 1, z: 2}
      ---
      {b: 1, z: 1}

- name: a doubt in a template holds nothing back
  files:
    t.yml.j2: |
      mode: old
      {{ section }}:
        x: 1
  rule: [{set: mode, value: new}, {remove: 'app:x'}]
  args: [migrate, --documents, t.yml.j2]
  exit: 1
  after:
    t.yml.j2: |
      mode: new
      {{ section }}:
        x: 1

- name: a folder does not move without a file that is left to a person
  files:
    classes/old/own.yml: '{}'
    classes/old/shared.yml: '{}'
    nodes/m.yml: |
      classes: [old.own, old.shared]
      parameters: {site: north}
    nodes/n.yml: |
      classes: [old.shared]
      parameters: {site: south}
  rule: [{move-class: old.*, to: new.*, when: {site: north}}]
  args: [migrate]
  exit: 1
  says: ['it depends on classes/old/shared.yml:1']

- name: a folder does not move without a file that does not parse
  files:
    classes/old/good.yml: '{}'
    classes/old/bad.yml: 'a: ['
  args: [mv, --class, old.*, new.*]
  exit: 1
  says: [it does not parse]

- name: check reports the edits that are held back as left to a person
  files: *stuck-in-a
  rule: [{replace-include: old, with: new}, {move: x, to: z}]
  args: [check]
  exit: 1
  findings: ['case classes/a/base.yml:1', 'case classes/a/keys.yml:2', 'case classes/b.yml:1', 'case classes/b.yml:2']

# `add-include` with `at`

- name: an include goes first, and a classes section is made in the style of the file
  files:
    classes/base.yml: '{}'
    classes/other.yml: '{}'
    classes/c/block.yml: |
      # About this file.
      parameters:
          list:
              - a
    classes/c/crlf.yml: "---\r\n\r\n# Values\r\nparameters:\r\n  a: 1\r\n"
    classes/c/flow.yml: '{parameters: {a: 1}}'
    classes/c/empty.yml: ''
    classes/c/null.yml: |
      classes:  # none yet
      parameters: {a: 1}
    classes/c/none.yml: |
      classes: []
    classes/c/some.yml: |
      classes:
        # why
        - other
    classes/c/has.yml: |
      classes: [other, base]
  rule: [{add-include: base, at: first, paths: classes/c}]
  args: [migrate]
  after:
    classes/c/block.yml: |
      # About this file.
      classes:
          - base
      parameters:
          list:
              - a
    classes/c/crlf.yml: "---\r\n\r\nclasses:\r\n- base\r\n# Values\r\nparameters:\r\n  a: 1\r\n"
    classes/c/flow.yml: '{classes: [base], parameters: {a: 1}}'
    classes/c/empty.yml: |
      classes:
      - base
    classes/c/null.yml: |
      classes:  # none yet
      - base
      parameters: {a: 1}
    classes/c/none.yml: |
      classes: [base]
    classes/c/some.yml: |
      classes:
        - base
        # why
        - other
  never_says: [second run]

- name: an include goes last, and never where the class would include itself
  files:
    classes/base.yml: 'classes: [low]'
    classes/low.yml: 'classes: [lowest]'
    classes/lowest.yml: '{}'
    classes/role.yml: 'classes: [lowest]'
  rule: [{add-include: base, at: last, paths: classes/**}]
  args: [migrate]
  after:
    classes/role.yml: 'classes: [lowest, base]'
  says: ['would include itself: classes/base.yml, classes/low.yml, classes/lowest.yml']

- name: a class that includes its own anchor is added to the others
  files:
    classes/client.yml: '{}'
    classes/watch.yml: 'classes: [client]'
    nodes/n.yml: 'classes: [client]'
  rule: [{add-include: watch, after: client}]
  args: [migrate]
  after:
    nodes/n.yml: 'classes: [client, watch]'
  says: [would include itself]

- name: with no paths an include goes into each node that the condition allows
  files:
    classes/base.yml: 'parameters: {b: 1}'
    classes/role.yml: '{}'
    nodes/m.yml: |
      classes: [role]
      parameters: {site: north}
    nodes/n.yml: 'parameters: {site: south}'
  rule: [{add-include: base, at: last, when: {site: north}}]
  args: [migrate]
  after:
    nodes/m.yml: |
      classes: [role, base]
      parameters: {site: north}
  says: ['`b` becomes `1`']

- name: with no paths and no files of nodes, a notice asks for paths
  files:
    classes/base.yml: '{}'
    classes/role.yml: '{}'
  rule: [{add-include: base, at: last}]
  args: [migrate]
  says: ['name classes with `paths`']

- name: an include that would make a node fail is not added, even if changes are accepted
  files:
    classes/base.yml: 'parameters: {url: "${port}"}'
    nodes/m.yml: 'parameters: {port: 80}'
    nodes/n.yml: '{}'
  rule: [{add-include: base, at: first}]
  args: [migrate, --accept-changes]
  exit: 1
  after: any
  gets: {m: {url: 80}, n: {url: <unset>}}
  says: [would fail]

- name: a classes section that is no list is not overwritten
  files:
    classes/base.yml: '{}'
    nodes/n.yml: 'classes: role'
  rule: [{add-include: base, at: first}]
  args: [migrate]
  exit: 1

- name: at does not go with an anchor
  files: {classes/base.yml: '{}'}
  rule: [{add-include: base, at: first, after: base}]
  args: [migrate]
  exit: 2
  says: ['one of `after`, `before` and `at`']

- name: at has nothing to fill a wildcard with
  files: {classes/base.yml: '{}'}
  rule: [{add-include: cluster.$1.base, at: first, paths: classes/cluster/*}]
  args: [migrate]
  exit: 2
  says: [takes one class]

# `replace` with `regex`

- name: an expression fills its groups, and quotes and comments stay
  files:
    classes/a.yml: '{}'
    nodes/n.yml: |
      parameters:
        _param: {domain: example.org}
        plain: http://db1.old  # main
        single: 'http://web22.old'
        double: "http://db3.old"
        inner: see http://db4.old
  rule:
  - replace: '^http://(?<role>[a-z]+)(\d+)\.old$'
    with: 'https://${role}_$2x.${_param:domain}'
    regex: true
  args: [migrate]
  after:
    nodes/n.yml: |
      parameters:
        _param: {domain: example.org}
        plain: https://db_1x.${_param:domain}  # main
        single: 'https://web_22x.${_param:domain}'
        double: "https://db_3x.${_param:domain}"
        inner: see http://db4.old
  gets: {n: {plain: 'https://db_1x.example.org'}}

- name: a reference that is no group stays text, also around a group
  files:
    classes/a.yml: '{}'
    nodes/n.yml: |
      parameters: {top: t, hosts: {db: d}, a: '@db'}
  rule: [{replace: '@(\w+)', with: '${top}-${hosts:$1}-$$1', regex: true}]
  args: [migrate]
  after: any
  gets: {n: {a: t-d-$1}}

- name: an expression replaces a number only whole, and leaves its own results alone
  files:
    classes/a.yml: '{}'
    nodes/n.yml: |
      parameters: {a: 81, b: 181, c: v1 v2.0}
  rule:
  - {replace: '8(\d)', with: '90$1', regex: true}
  - {replace: 'v(\d)', with: 'v$1.0', regex: true}
  args: [migrate]
  after:
    nodes/n.yml: |
      parameters: {a: 901, b: 181, c: v1.0 v2.0}
  never_says: [second run]

- name: an expression that would never settle is refused
  files:
    classes/a.yml: '{}'
    nodes/n.yml: 'parameters: {a: x}'
  rule: [{replace: '^.+$', with: 'my-$0', regex: true}]
  args: [migrate, --accept-changes]
  exit: 1
  says: [narrow the expression]

- name: an expression reaches includes, JSON and the text of a template
  files:
    classes/repo/v1.yml: '{}'
    classes/repo/r1.yml: '{}'
    nodes/n.yml: 'classes: ["repo.v1"]'
    d.json: '{"a": "\u00e9 repo.v2"}'
    t.yml.j2: |
      {% if on %}
      a: "{{ host }}/repo.v3"
      {% else %}
      a: repo.v4
      {% endif %}
      b: repo.v5
  rule: [{replace: 'repo\.v(\d)$', with: repo.r$1, regex: true, includes: true}]
  args: [migrate, --documents, d.json, --documents, t.yml.j2]
  after:
    nodes/n.yml: 'classes: ["repo.r1"]'
    d.json: '{"a": "\u00e9 repo.r2"}'
    t.yml.j2: |
      {% if on %}
      a: "{{ host }}/repo.r3"
      {% else %}
      a: repo.r4
      {% endif %}
      b: repo.r5

- name: an expression leaves a template tag to a person
  files:
    t.yml.j2: |
      a: "{{ host1 }}"
      b: host2
  rule: [{replace: 'host(\d)', with: node$1, regex: true}]
  args: [migrate, --documents, t.yml.j2]
  exit: 1
  after:
    t.yml.j2: |
      a: "{{ host1 }}"
      b: node2
  says: [1 place needs a person, changes no template tag]

- name: an expression that breaks a reference is refused, even if changes are accepted
  files:
    classes/a.yml: '{}'
    nodes/n.yml: 'parameters: {a1: x, b: "${a1}"}'
  rule: [{replace: '\$\{a(\d)\}', with: '${c$1}', regex: true}]
  args: [migrate, --accept-changes]
  exit: 1
  says: [would fail]

- name: an expression that matches nothing gets a notice
  files:
    classes/a.yml: '{}'
    nodes/n.yml: 'parameters: {a: x}'
  rule: [{replace: 'y+', with: zz, regex: true}]
  args: [migrate]
  says: ['no value holds `y+`']

- name: what an expression makes of a secret is hidden too
  files:
    classes/a.yml: '{}'
    nodes/n.yml: |
      parameters:
        db_password: hunter2-alpha
        url: db://${db_password}@host
  rule: [{replace: 'hunter(\d)', with: 'gatherer$1', regex: true}]
  args: [migrate, --dry-run]
  says: [<hidden>]
  never_says: [hunter2, gatherer2]

- name: a bad expression is an error at its line
  files:
    classes/a.yml: '{}'
    rules/r.yml: |
      id: r
      steps:
      - regex: true
        replace: a(b
        with: c
  args: [migrate, --rules, rules]
  exit: 2
  says: ['r.yml:4', 'this is no regular expression: unclosed group']

- name: a group that the expression lacks is an error at its line
  files:
    classes/a.yml: '{}'
    rules/r.yml: |
      id: r
      steps:
      - regex: true
        replace: a(b)
        with: $2
  args: [migrate, --rules, rules]
  exit: 2
  says: ['r.yml:5', has no group 2]

- name: to move the class of a cluster alone gets a hint
  files:
    classes/cluster/oak/init.yml: 'classes: [cluster.oak.web]'
    classes/cluster/oak/web.yml: '{}'
    nodes/n.yml: 'classes: [cluster.oak]'
  args: [mv, --class, cluster.oak, cluster.ash, --dry-run]
  says: ['to rename the cluster, move `cluster.oak.*` to `cluster.ash.*`']

- name: a link does not let a class move into a read-only folder
  files: &linked
    classes/a/x.yml: 'parameters: {k: 1}'
    classes/c/y.yml: 'parameters: {j: 1}'
    nodes/n.yml: 'classes: [a.x]'
  setup: ln -s c classes/l
  args: [mv, --class, a.x, l.x, --read-only, classes/c]
  exit: 1
  says: [classes/l/x.yml is marked read-only]

- name: a link does not let a new class be made in a git-ignored folder
  files: *linked
  setup: git init -q . && mkdir kept && echo kept/ > .gitignore && ln -s ../kept classes/l
  args: [hoist, k, --to, l.sub.h]
  exit: 1
  says: [classes/l/sub/h.yml is git-ignored]

- name: a class does not move into a folder that a link gives a second name
  files: *linked
  setup: ln -s c classes/l
  args: [mv, --class, a.x, c.sub.x]
  exit: 1
  says: ['through a link, classes/c/sub/x.yml would also be classes/l/sub/x.yml']

- name: a class moves through a link that is the only name of its folder
  files: *linked
  setup: mkdir kept && ln -s ../kept classes/l && ln -s l classes/.hidden
  args: [mv, --class, a.x, l.x]
  after:
    classes/a/x.yml: null
    kept/x.yml: 'parameters: {k: 1}'
    nodes/n.yml: 'classes: [l.x]'
