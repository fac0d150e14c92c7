# `append`, `remove` by value, and both with `@applications`. tests/cases/case.rs describes the fields.

- name: append adds the item once, to the first layer that has the list
  files: &lists
    reclint.yml: |
      read-only: [classes/system]
    classes/system/dns.yml: |
      applications: [dns, telnet]
      parameters: {dns: [one]}
    classes/base.yml: |
      classes: [system.dns]
      parameters:
        ntp:
        - pool  # public
    nodes/a.yml: |
      classes: [base]
      parameters:
        ntp: [own]
    nodes/b.yml: |
      classes: [base]
    nodes/c.yml: |
      applications:
      - telnet
      parameters: {name: c}
  rule:
  - {append: ntp, value: local}
  args: [migrate]
  after:
    classes/base.yml: |
      classes: [system.dns]
      parameters:
        ntp:
        - pool  # public
        - local
  says: [(1 added)]
  never_says: [second run]

- name: where one node has the item, the others get it in their own files
  files: *lists
  rule:
  - {append: ntp, value: own}
  args: [migrate]
  after: any
  gets:
    a: {ntp: [pool, own]}
    b: {ntp: [pool, own]}
    c: {ntp: <unset>}

- name: an inherited list gets the item in the class that includes it
  files: *lists
  rule:
  - {append: dns, value: {host: two}}
  args: [migrate]
  after: any
  gets:
    b: {dns: [one, {host: two}]}
  then: grep two classes/base.yml

- name: a node that replaces the list gets the item too
  files: *lists
  setup: |
    printf 'classes: [base]\nparameters: {~ntp: [mine]}\n' > nodes/d.yml
  rule:
  - {append: ntp, value: local}
  args: [migrate]
  after: any
  gets:
    b: {ntp: [pool, local]}
    d: {ntp: [mine, local]}

- name: a named file gets the list if it has none
  files: *lists
  rule:
  - {append: ntp, value: local, paths: nodes/c.yml}
  args: [migrate]
  after: any
  gets:
    b: {ntp: [pool]}
    c: {ntp: [local]}

- name: a view that has the item through a reference is left alone
  files:
    classes/a.yml: |
      parameters: {host: local, ntp: ['${host}']}
  rule:
  - {append: ntp, value: local}
  args: [migrate]
  says: [Nothing to change]

- name: a list as the value is not nested in silence
  files: *lists
  rule:
  - {append: ntp, value: [x, z]}
  args: [migrate]
  exit: 1
  says: [write a step for each item]

- name: append to what is no list is told of
  files: *lists
  rule:
  - {append: name, value: x}
  args: [migrate]
  says: [where it is no list]

- name: append to a misspelt list gets a notice
  files: *lists
  rule:
  - {append: ntpp, value: x}
  args: [migrate]
  says: ['no file in use sets `ntpp`']

- name: append reaches lists inside items
  files:
    classes/a.yml: |
      parameters:
        users: [{name: ann, groups: [a]}, {name: bob, groups: [sudo]}]
  rule:
  - {append: 'users:*:groups', value: sudo}
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        users: [{name: ann, groups: [a, sudo]}, {name: bob, groups: [sudo]}]

- name: a list that loses its last item goes if another layer has the list
  files: *lists
  args: [rm, ntp, --item, own]
  after:
    nodes/a.yml: |
      classes: [base]

- name: otherwise it stays, empty
  files: *lists
  args: [rm, ntp, --item, pool]
  after: any
  gets:
    a: {ntp: [own]}
    b: {ntp: []}

- name: each copy of an item goes, and the others keep their comments
  files:
    classes/a.yml: |
      parameters:
        ports:
        - 80  # plain
        - 443  # safe
        - '80'
  rule:
  - {remove: ports, item: 80}
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        ports:
        - 443  # safe

- name: an item in a read-only class is told of
  files: *lists
  args: [rm, dns, --item, one]
  says: ['`dns` keeps the item in read-only files']

- name: an item that comes through a reference is told of
  files:
    classes/a.yml: |
      parameters: {host: local, ntp: ['${host}']}
    nodes/n.yml: |
      classes: [a]
  args: [rm, ntp, --item, local]
  says: [through a reference]

- name: a misspelt item gets a notice
  files: *lists
  args: [rm, ntp, --item, poool]
  says: ['did you mean `pool`?']

- name: from removes a key only where it has that value
  files:
    classes/a.yml: |
      parameters: {port: 80, name: a}
    nodes/n.yml: |
      classes: [a]
      parameters: {port: 81}
    nodes/m.yml: |
      classes: [a]
  rule:
  - {remove: port, from: 80}
  args: [migrate]
  after:
    classes/a.yml: |
      parameters: {name: a}

- name: an application is appended where a condition holds, in a new first section
  files: *lists
  rule:
  - {append: '@applications', value: backup, when: {'@classes': base}}
  args: [migrate]
  after:
    classes/base.yml: |
      applications:
      - backup
      classes: [system.dns]
      parameters:
        ntp:
        - pool  # public
  says: ['`@applications` changes']
  never_says: [second run]

- name: an application that a node takes out is not forced on it
  files: *lists
  setup: |
    printf 'classes: [base]\napplications: [~dns]\n' > nodes/d.yml
  rule:
  - {append: '@applications', value: dns}
  args: [migrate]
  after:
    nodes/c.yml: |
      applications:
      - telnet
      - dns
      parameters: {name: c}
  says: ['where a layer has `~dns`']

- name: an application is removed where it is listed, and negated where it is inherited
  files: *lists
  args: [rm, '@applications', --item, telnet]
  after: any
  never_says: [second run]
  then: |
    ! reclint render --format json | grep '"telnet"' && grep '~telnet' classes/base.yml

- name: classes are not appended to
  files: *lists
  rule:
  - {append: '@classes', value: base}
  args: [migrate]
  exit: 2
  says: [add-include]

- name: a long list is shown where it changes
  files:
    classes/c.yml: 'parameters: {l: [host0.example.org, host1.example.org, host2.example.org, host3.example.org, host4.example.org, host5.example.org, host6.example.org, host7.example.org]}'
    nodes/a.yml: 'classes: [c]'
  rule: [{append: l, value: last.example.org}]
  args: [migrate, --dry-run]
  says: ['host7.example.org]` to `…', 'last.example.org]`']

- name: an item that another layer adds too is named
  files:
    classes/c.yml: 'parameters: {l: [x, y]}'
    nodes/a.yml: '{classes: [c], parameters: {l: [x, z]}}'
  args: [rm, l, --item, x, nodes]
  after:
    nodes/a.yml: '{classes: [c], parameters: {l: [z]}}'
  says: ['`l` may still get the item from classes/c.yml:1']
