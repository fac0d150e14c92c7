# The step `put`, and `reclint set`. tests/cases/case.rs describes the fields.

- name: set overrides an inherited value in the named file, and reports it as added
  files: &fleet
    reclint.yml: |
      read-only: [classes/system]
    classes/system/master.yml: |
      parameters:
        kube:
          master: {engine: calico, flags: [a], tls: {on_port: 1, cert: x}}
    classes/blue/init.yml: |
      parameters:
        _param:
          release: pike
    classes/blue/other.yml: |
      parameters:
        motd: hello
    classes/blue/control.yml: |
      classes:
      - system.master
      - blue
      - blue.other
    classes/blue/worker.yml: |
      classes:
      - blue
      - blue.other
    nodes/ctl.yml: |
      classes: [blue.control]
    nodes/cmp.yml: |
      classes: [blue.worker]
    nodes/green.yml: |
      classes: [system.master]
  args: [set, 'kube:master:engine', flannel, classes/blue/control.yml]
  after: &overridden
    classes/blue/control.yml: |
      classes:
      - system.master
      - blue
      - blue.other
      parameters:
        kube:
          master:
            engine: flannel
  says: ['(1 added)', 'overrides the value from classes/system/master.yml']
  gets:
    green: {'kube:master:engine': calico}
  then: reclint set kube:master:engine flannel classes/blue/control.yml | grep 'Nothing to change'

- name: with a folder, the override goes where only the nodes with that block get it
  files: *fleet
  args: [set, 'kube:master:engine', flannel, classes/blue]
  after: *overridden
  says: ['is not added to nodes that have no `kube:master`', cmp]

- name: with a folder, a value that one file sets is changed there alone
  files: *fleet
  args: [set, '_param:release', queens, classes/blue]
  after:
    classes/blue/init.yml: |
      parameters:
        _param:
          release: queens

- name: with a folder, a new key goes into the first file that has its parent
  files: *fleet
  args: [set, '_param:zone', north, classes/blue]
  after:
    classes/blue/init.yml: |
      parameters:
        _param:
          zone: north
          release: pike

- name: with no path, every node that has the block gets the value
  files: *fleet
  args: [set, 'kube:master:engine', flannel]
  after: any
  gets:
    ctl: {'kube:master:engine': flannel}
    green: {'kube:master:engine': flannel}
    cmp: {kube: <unset>}

- name: with no path, a key that is all new goes to every node
  files: *fleet
  args: [set, 'log:level', '3']
  after: any
  gets:
    cmp: {'log:level': 3}
    green: {'log:level': 3}

- name: a path counts from the working folder
  files: *fleet
  cwd: classes/blue
  args: [set, 'kube:master:engine', flannel, control.yml]
  after: *overridden

- name: a list replaces the inherited one
  files: *fleet
  args: [set, 'kube:master:flags', '[b, c]', nodes/ctl.yml]
  after: any
  gets:
    ctl: {'kube:master:flags': [b, c]}
  then: grep -F '~flags:' nodes/ctl.yml && reclint set kube:master:flags '[b, c]' nodes/ctl.yml | grep 'Nothing to change'

- name: a map replaces the inherited one
  files: *fleet
  args: [set, 'kube:master:tls', '{cert: y}', nodes/ctl.yml]
  after: any
  gets:
    ctl: {'kube:master:tls': {cert: y}}

- name: a scalar replaces an inherited map
  files: *fleet
  args: [set, 'kube:master:tls', 'false', nodes/ctl.yml]
  after: any
  gets:
    ctl: {'kube:master:tls': false}

- name: a reference over a scalar needs no prefix
  files: *fleet
  args: [set, 'kube:master:engine', '${_param:release}', nodes/ctl.yml]
  after: any
  gets:
    ctl: {'kube:master:engine': pike}
  then: '! grep "~" nodes/ctl.yml'

- name: a list that two files of a node set is there once
  files:
    classes/a.yml: |
      parameters: {list: [a]}
    nodes/n.yml: |
      classes: [a]
      parameters: {list: [b]}
  args: [set, list, '[c]']
  after: any
  gets:
    n: {list: [c]}

- name: a file that inherits the value already needs no override
  files: *fleet
  args: [set, 'kube:master:engine', calico, classes/blue/control.yml]
  says: [Nothing to change]

- name: a later layer that keeps its own value is named
  files:
    classes/a.yml: |
      parameters: {port: 1}
    nodes/n.yml: |
      classes: [a]
      parameters: {port: 3}
  args: [set, port, '2', classes/a.yml]
  after: any
  says: ['`port` is still decided by nodes/n.yml:2']

- name: a slip in a new key is pointed out
  files: *fleet
  args: [set, '_param:relaese', queens, classes/blue/init.yml, --dry-run]
  says: ['did you mean `_param:release`?']

- name: a read-only file is not set in silence
  files: *fleet
  args: [set, 'kube:master:engine', flannel, classes/system/master.yml]
  exit: 1
  says: [read-only, cannot be set here, --writable]

- name: a key in place of a null does not bring the block back
  files: *fleet
  setup: |
    printf 'classes: [blue.control]\nparameters: {kube: null}\n' > nodes/off.yml
    echo 'allow_none_override: true' > reclass-config.yml
  args: [set, 'kube:master:engine', flannel, nodes/off.yml]
  exit: 1

- name: a value that would make a node fail is refused
  files: *fleet
  args: [set, motd, '${nowhere}', classes/blue/other.yml]
  exit: 1
  says: [would fail]

- name: an empty value is not taken for null
  files: *fleet
  args: [set, motd, '', classes/blue/other.yml]
  exit: 2
  says: [is empty]

- name: a value is not cut at a comment
  files: *fleet
  args: [set, motd, 'room #4', classes/blue/other.yml]
  exit: 2
  says: [quote it twice]

- name: a value keeps its spelling, and a secret is hidden
  files: *fleet
  args: [set, 'db_password', "'0644-sesame'", classes/blue/other.yml]
  after:
    classes/blue/other.yml: |
      parameters:
        db_password: '0644-sesame'
        motd: hello
  never_says: [sesame]

- name: put with a wildcard overrides each inherited block, with fill
  files:
    reclint.yml: |
      read-only: [classes/system]
    classes/system/proxy.yml: |
      parameters:
        listen: {shop: {name: x}, mail: {port: 25}}
    classes/system/other.yml: |
      parameters:
        listen: {unrelated: {port: 1}}
    nodes/n.yml: |
      classes: [system.proxy]
    nodes/m.yml: |
      classes: [system.other]
  rule:
  - {put: 'listen:*:name', value: $1-proxy, fill: true, paths: nodes/n.yml}
  args: [migrate]
  after: any
  gets:
    n: {listen: {shop: {name: shop-proxy}, mail: {port: 25, name: mail-proxy}}}
    m: {listen: {unrelated: {port: 1}}}

- name: put leaves a line with an inline ignore, and does not override it
  files:
    classes/a.yml: |
      parameters:
        port: 1  # reclint: ignore[case]
    nodes/n.yml: |
      classes: [a]
  rule:
  - {put: port, value: 2}
  args: [migrate]
  says: [still decided by]

- name: put reaches a key inside a list item
  files:
    classes/a.yml: |
      parameters:
        users:
        - name: ann
        - name: bob
          shell: sh
  rule:
  - {put: 'users:*:shell', value: bash, at: last}
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        users:
        - name: ann
          shell: bash
        - name: bob
          shell: bash

- name: put writes into an empty file
  files:
    classes/overrides.yml: ''
    nodes/n.yml: |
      classes: [overrides]
  args: [set, 'a:b', '-1', classes/overrides.yml]
  after:
    classes/overrides.yml: |
      parameters:
        a:
          b: -1

- name: a wildcard at the end gives no node the keys of another
  files:
    classes/system/s.yml: 'parameters: {h: {c: 1}}'
    nodes/a.yml: 'parameters: {h: {a: 1}}'
    nodes/b.yml: '{classes: [system.s], parameters: {h: {b: 1}}}'
  args: [set, 'h:*', '2', nodes/a.yml, nodes/b.yml, --read-only, classes/system]
  after: &own-keys
    nodes/a.yml: 'parameters: {h: {a: 2}}'
    nodes/b.yml: '{classes: [system.s], parameters: {h: {c: 2, b: 2}}}'

- name: the same with no path
  files:
    classes/system/s.yml: 'parameters: {h: {c: 1}}'
    nodes/a.yml: 'parameters: {h: {a: 1}}'
    nodes/b.yml: '{classes: [system.s], parameters: {h: {b: 1}}}'
  args: [set, 'h:*', '2', --read-only, classes/system]
  after: *own-keys

- name: a name at any depth is changed where it is, and not added to every map
  files:
    classes/c.yml: '{}'
    nodes/a.yml: 'parameters: {web: {debug: true, tls: {port: 443}}, db: {port: 1}}'
  args: [set, '**:debug', 'false']
  after:
    nodes/a.yml: 'parameters: {web: {debug: false, tls: {port: 443}}, db: {port: 1}}'

- name: the exports are no parameter
  files: &one-node
    classes/c.yml: '{}'
    nodes/a.yml: 'parameters: {"a:b": 1}'
  args: [set, '@exports:a', '1']
  exit: 2
  says: ['is no parameter']

- name: a parameter may be named like a section
  files: *one-node
  args: [set, '["@classes"]', x]
  after:
    nodes/a.yml: |-
      parameters: {'@classes': x, "a:b": 1}

- name: a colon after a backslash is refused
  files: *one-node
  args: [set, 'a\:b', '2']
  exit: 2
  says: ['`["a:b"]`']

- name: a condition on one application is not about the others
  files:
    classes/c.yml: '{}'
    nodes/a.yml: '{applications: [web], parameters: {x: 1}}'
    nodes/b.yml: '{applications: [db], parameters: {x: 1}}'
  rule: [{put: x, value: 2, when: {'@applications:d*': {exists: true}}}]
  args: [migrate]
  after:
    nodes/b.yml: '{applications: [db], parameters: {x: 2}}'

- name: a condition cannot ask about the environment
  files: *one-node
  rule: [{put: x, value: 2, when: {'@environment': prod}}]
  args: [migrate]
  exit: 2
  says: ['`when` cannot ask about `@environment`']

- name: a list replaces what an absent class may give
  files:
    .gitignore: classes/service/
    classes/c.yml: '{classes: [service.x], parameters: {l: [a]}}'
    nodes/a.yml: 'classes: [c]'
  args: [set, l, '[b]', classes/c.yml]
  after:
    classes/c.yml: '{classes: [service.x], parameters: {~l: [b]}}'

- name: an absent class may read a parameter that goes
  files:
    .gitignore: classes/service/
    classes/c.yml: '{classes: [service.x], parameters: {_param: {p: 1, q: 1}}}'
    nodes/a.yml: 'classes: [c]'
  args: [rm, '_param:p']
  after:
    classes/c.yml: '{classes: [service.x], parameters: {_param: {q: 1}}}'
  says: ['a class of an absent layer may still read `_param:p`']

- name: a class that no node includes gets no new key and no application
  files:
    classes/c.yml: '{applications: [a], parameters: {_param: {v: 1}}}'
    classes/spare.yml: 'parameters: {_param: {other: 1}}'
    classes/heir.yml: 'classes: [c]'
    nodes/a.yml: 'classes: [c]'
  rule: [{put: '_param:v', value: 2}, {append: '@applications', value: b}]
  args: [migrate]
  after:
    classes/c.yml: '{applications: [a, b], parameters: {_param: {v: 2}}}'
  says: ['not written for classes that no node includes: `spare`;']
  never_says: ['`heir`']

- name: an item cannot be overridden
  files: &listed
    classes/c.yml: 'parameters: {l: [{name: x, v: 1}], m: {k: 1}, cert: old, version: "1.9"}'
    nodes/a.yml: 'classes: [c]'
  args: [set, 'l:[name=x]:v', '2', nodes/a.yml]
  exit: 1
  says: ['no layer can override a list item', 'classes/c.yml:1']

- name: nor can a whole item
  files: *listed
  args: [set, 'l:0', z, nodes/a.yml]
  exit: 1
  says: ['no layer can override a list item']

- name: a pattern that has no place says so
  files: *listed
  args: [set, 'm:*:k', '2']
  says: ['`m:*` is no map anywhere']

- name: an inherited item is named where it stands
  files: *listed
  args: [rm, l, --item, '{name: x, v: 1}', nodes/a.yml]
  says: [classes/c.yml]

- name: a password that starts like a tag is refused
  files: *listed
  args: [set, cert, '!abcDEF99']
  exit: 2
  says: [quote it twice]
  never_says: [abcDEF99]

- name: a password that starts like an anchor is refused
  files: *listed
  args: [set, cert, '&abcDEF99']
  exit: 2
  says: [quote it twice]

- name: a text of several lines keeps them, and may start with dashes
  files:
    classes/c.yml: |
      parameters:
        banner: old
  args: [set, banner, "-----BEGIN-----\nabc\n-----END-----"]
  after:
    classes/c.yml: |
      parameters:
        banner: |-
          -----BEGIN-----
          abc
          -----END-----

- name: a number that loses its spelling gets a notice
  files: *listed
  args: [set, version, '1.10', --dry-run]
  says: [another spelling, quote it twice]

- name: a path in place of the value is refused
  files: *listed
  args: [set, cert, classes/c.yml]
  exit: 2
  says: [looks like the PATH]

- name: an alias needs the change to be accepted
  files: &aliased
    classes/c.yml: 'parameters: {m: &m {k: 1}, n: *m, o: {<<: *m}}'
    nodes/a.yml: 'classes: [c]'
  args: [set, 'm:k', '2']
  exit: 1
  says: [through an alias, --accept-changes]

- name: then it follows
  files: *aliased
  args: [set, 'm:k', '2', --accept-changes]
  after:
    classes/c.yml: 'parameters: {m: &m {k: 2}, n: *m, o: {<<: *m}}'
  says: ['`n:k` changes', '`o:k` changes']

- name: a group in the spelling of sed is refused
  files: *listed
  rule: [{replace: '(o)ld', with: '\1a', regex: true}]
  args: [migrate]
  exit: 2
  says: ['write a group as `$1`']

- name: set with --accept-changes lets a plain alias follow its anchor
  files:
    classes/a.yml: |
      parameters:
        a: &x old
        b: *x
    nodes/n.yml: 'classes: [a]'
  args: [set, a, new, --accept-changes]
  after:
    classes/a.yml: |
      parameters:
        a: &x new
        b: *x
