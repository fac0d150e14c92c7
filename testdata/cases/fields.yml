# A position and a comment for a new key, `fill`, and the conditions of `when`. tests/cases/case.rs describes the fields.

- name: add with fill puts what a wildcard matched into its value
  files:
    classes/proxy.yml: |
      parameters:
        listen:
          shop_api:
            port: 80
  rule:
  - add: listen:*_api:service
    value: $1
    fill: true
  args: [migrate]
  after: any
  then: 'grep -q ''service: shop'' classes/proxy.yml'

- name: a step on @applications does not write a parameter of that name
  files:
    classes/shop.yml: |
      parameters:
        port: 80
    nodes/one.yml: |
      classes: [shop]
  rule:
  - add: '@applications'
    value: [backup]
  args: [migrate]
  exit: [0, 1, 2]
  after: any
  gets:
    one:
      '@applications': <unset>

- name: without fill, a dollar and a digit are text
  files: &blocks
    classes/a.yml: |
      parameters:
        users:
          ann:
            uid: 1  # beside

            # about the shell
            shell: sh
  rule:
  - {add: 'users:*:hash', value: $1$salt}
  args: [migrate]
  after: any
  then: grep -F '$1$salt' classes/a.yml

- name: fill refuses a number that no wildcard has
  files: *blocks
  rule:
  - {set: 'users:*:shell', value: $2, fill: true}
  args: [migrate]
  exit: 2
  says: ['nothing fills `$2`']

- name: fill reaches keys, items and references
  files: *blocks
  rule:
  - {set: 'users:*:shell', value: {$1_home: [/home/$1, '${users:$1:uid}']}, fill: true}
  args: [migrate]
  after: any
  then: reclint render --class a --format json | tr -d ' \n' | grep -F '"ann_home":["/home/ann",1]'

- name: after keeps the groups and the comments of a map
  files: *blocks
  rule:
  - {add: 'users:ann:gid', value: 2, after: uid, comment: "why\nand how"}
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        users:
          ann:
            uid: 1  # beside
            # why
            # and how
            gid: 2

            # about the shell
            shell: sh
  says: [(1 added)]

- name: before takes a whole key too, and goes above the comment of that key
  files: *blocks
  rule:
  - {add: 'users:*:home', value: /, before: 'users:$1:shell'}
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        users:
          ann:
            uid: 1  # beside

            home: /
            # about the shell
            shell: sh

- name: a neighbour that is missing is told of
  files: *blocks
  rule:
  - {put: 'users:ann:gid', value: 2, after: uuid}
  args: [migrate]
  after: any
  says: ['it goes last, since there is no `uuid` here']

- name: add prefers the file that has the neighbour
  files:
    classes/a.yml: |
      parameters: {_param: {x: 1}}
    classes/b.yml: |
      classes: [a]
      parameters: {_param: {db_user: u, z: 1}}
  rule:
  - {add: '_param:db_port', value: 1, after: db_user}
  args: [migrate]
  after:
    classes/b.yml: |
      classes: [a]
      parameters: {_param: {db_user: u, db_port: 1, z: 1}}

- name: a comment opens a flow map, in the line ends of the file
  files:
    classes/a.yml: "parameters:\r\n  db: {user: u}\r\n"
  rule:
  - {add: 'db:port', value: 1, at: last, comment: '# usual'}
  args: [migrate]
  after:
    classes/a.yml: "parameters:\r\n  db:\r\n    user: u\r\n    # usual\r\n    port: 1\r\n"

- name: a comment cannot smuggle a line in
  files: *blocks
  rule:
  - {add: x, value: 1, comment: "a\rb: 1"}
  args: [migrate]
  exit: 2
  says: [printable]

- name: a key has one position
  files: *blocks
  rule:
  - {add: x, value: 1, after: users, at: first}
  args: [migrate]
  exit: 2
  says: [give only one of]

- name: when asks for a class, also through other classes and with a wildcard
  files: &roles
    classes/system/ceph/osd.yml: |
      applications: [ceph]
      parameters: {disk: sdb}
    classes/storage.yml: |
      classes: [system.ceph.osd]
    nodes/osd.yml: |
      classes: [storage]
      parameters: {site: production-1}
    nodes/web.yml: |
      parameters: {site: lab}
  rule:
  - {put: x, value: 1, paths: nodes/*, when: {'@classes': system.ceph.*}}
  args: [migrate]
  after: any
  gets: &only_osd
    osd: {x: 1}
    web: {x: <unset>}

- name: when asks for an application
  files: *roles
  rule:
  - {add: x, value: 1, when: {'@applications': ceph}}
  args: [migrate]
  after: any
  gets: *only_osd

- name: when asks that a key exists
  files: *roles
  rule:
  - {add: x, value: 1, when: {disk: {exists: true}}}
  args: [migrate]
  after: any
  gets: *only_osd

- name: when asks that a key does not exist
  files: *roles
  rule:
  - {add: x, value: 1, when: {disk: {exists: false}}}
  args: [migrate]
  after: any
  gets:
    osd: {x: <unset>}
    web: {x: 1}

- name: when asks for a pattern
  files: *roles
  rule:
  - {add: x, value: 1, when: {site: {matches: '^prod'}}}
  args: [migrate]
  after: any
  gets: *only_osd

- name: a policy takes these conditions too
  files: *roles
  rule:
  - {require: backup, when: {'@applications': ceph}}
  args: [check]
  exit: 1
  findings: [case nodes/osd.yml]

- name: a class that no view has gets a notice
  files: *roles
  rule:
  - {add: x, value: 1, when: {'@classes': system.ceph.ods}}
  args: [migrate]
  says: ['did you mean `system.ceph.osd`?']

- name: a pattern that matches nothing gets a notice
  files: *roles
  rule:
  - {add: x, value: 1, when: {site: {matches: '^stag'}}}
  args: [migrate]
  says: ['no value of `site` matches']

- name: a pattern that is no regular expression is a mistake in the rule
  files: *roles
  rule:
  - {add: x, value: 1, when: {site: {matches: '('}}}
  args: [migrate]
  exit: 2
  says: [not a regular expression]
