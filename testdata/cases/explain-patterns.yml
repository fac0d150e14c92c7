# `explain` with patterns, globs, applications and classes.
- name: explain shows every key that a pattern matches
  files:
    classes/db.yml: |
      parameters:
        db:
          port_read: 5433
          port_write: 5432
    nodes/db01.yml: |
      classes: [db]
  args: [explain, db01, 'db:port_*']
  says: ['classes/db.yml:3', 'classes/db.yml:4']

- name: explain takes a glob, and exits with 1 if a node lacks the key
  files: &roles
    classes/base.yml: |
      applications: [ntp, nginx]
      parameters:
        hosts: {'*': any, db: one}
    classes/db.yml: |
      classes: [base]
      applications: [~nginx]
      parameters:
        db: {port_read: 5433}
    nodes/db01.yml: 'classes: [db]'
    nodes/web01.yml: 'classes: [base]'
  args: [explain, '*01', 'db:port_*']
  exit: 1
  says: ['`db:port_read` of node `db01` is 5433', '`db:port_*` is not set for node `web01`']
  never_says: [did you mean]

- name: explain suggests a pattern
  files: *roles
  args: [explain, db01, 'hsots:d*']
  exit: 1
  says: ['did you mean `hosts:d*`?']

- name: explain takes a key that looks like a pattern for itself
  files: *roles
  args: [explain, db01, 'hosts:*']
  says: [is any]
  never_says: [is one]

- name: explain shows who adds and removes applications
  files: *roles
  args: [explain, db01, '@applications']
  says:
  - is [ntp]
  - 'classes/base.yml:1  - ntp  (in the list)'
  - 'classes/base.yml:1  - nginx  (removed)'
  - (removes it)

- name: explain shows why a node lacks one application
  files: *roles
  args: [explain, db01, '@applications:nginx']
  exit: 1
  says: [is not set, 'classes/db.yml:2']
  never_says: [ntp]

- name: explain shows why a node has a class
  files: *roles
  args: [explain, db01, '@classes:base']
  says: ["classes/db.yml:1  - base  (in the list)\n     included by nodes/db01.yml:1"]

- name: one failing key of a pattern leaves the others their values
  files:
    classes/a.yml: "parameters: {db: {bad: '${gone}', good: 1}}"
    nodes/n.yml: 'classes: [a]'
  args: [explain, n, 'db:*']
  exit: 1
  says: ['`db:bad` has no value', '`db:good` of node `n` is 1']
