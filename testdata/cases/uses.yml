# `uses`.
- name: uses lists definitions and references, also in a class that no node has
  files: &model
    classes/base.yml: |
      applications: [ntp]
      parameters:
        ntp: {host: pool, port: 123}
        motd: |
          Welcome.
          The time comes from ${ntp:host}.
        copy: ${ntp}
        field: host
        picked: ${ntp:${field}}
        other: ${ntp:port}
    classes/role.yml: 'classes: [base]'
    classes/site.yml: 'classes: [role]'
    classes/spare.yml: |
      classes: [base, gone]
      parameters: {ntp: {host: local}}
    nodes/a.yml: 'classes: [site]'
    nodes/b.yml: |
      classes: [site]
      applications: [~ntp]
  args: [uses, 'ntp:host']
  says:
  - is set at 2 places, and read at 2 places (and perhaps 1 more)
  - "classes/spare.yml:2  parameters: {ntp: {host: local}}\n      no node"
  - "classes/base.yml:6  The time comes from ${ntp:host}.\n      2 nodes: a, b"
  - 'copy: ${ntp}  (`ntp`, with all of a parent)'
  - '(`ntp:*`, perhaps, by a computed name)'
  - 'Not seen: the code that reads `ntp`'
  never_says: ['other:']

- name: uses finds a key that a copied parent gives
  files: *model
  args: [uses, 'copy:host']
  says: ['copy: ${ntp}  (`copy`, a parent that is a reference)']
  never_says: [no file in sight]

- name: uses takes a pattern
  files: *model
  args: [uses, 'ntp:p*']
  says: ['other: ${ntp:port}  (`ntp:port`)']
  never_says: [Welcome, The time]

- name: uses suggests a key, although its parent is read
  files: *model
  args: [uses, 'ntp:hots']
  exit: 1
  says: ['did you mean `ntp:host`?']

- name: uses shows who adds and removes an application
  files: *model
  args: [uses, '@applications:ntp']
  says: ['classes/base.yml:1', 'nodes/b.yml:2  applications: [~ntp]  (removes it)']

- name: uses shows the chain of includes
  files: *model
  args: [uses, --class, base]
  says:
  - is included at 2 places, for 2 nodes
  - "classes/role.yml:1  classes: [base]\n      2 nodes: a, b\n        through classes/site.yml:1"
  - classes/spare.yml:1

- name: uses finds the include of a class that does not exist
  files: *model
  args: [uses, '@classes:gone']
  says: [classes/spare.yml:1]

- name: uses suggests a class
  files: *model
  args: [uses, --class, rloe]
  exit: 1
  says: ['did you mean `role`?']

- name: uses says that nothing includes a class
  files: *model
  args: [uses, --class, spare]
  exit: 1
  says: [is included at 0 places]

- name: uses follows a computed include and a mapping
  files:
    reclass-config.yml: 'class_mappings: [''\* os.debian'']'
    classes/os/debian.yml: 'parameters: {web: nginx}'
    classes/web/nginx.yml: ''
    classes/web/apache.yml: ''
    classes/pick.yml: "classes: ['web.${web}']"
    nodes/a.yml: 'classes: [os.debian, pick]'
  args: [uses, --class, '*.*']
  says: ['(`web.nginx`)', '(`os.debian`, by class_mappings)']
  never_says: [apache]

- name: uses names the files that it cannot read, and templates
  files:
    classes/a.yml: 'parameters: {port: 80}'
    classes/b.yml: 'parameters: {port: ['
    classes/c.yml.j2: |
      parameters:
        port: {{ port }}
    nodes/n.yml: 'classes: [a]'
  args: [uses, port]
  says: ['classes/b.yml, which cannot be read', 'classes/c.yml.j2:2']

- name: uses lists the code that reads a key
  files:
    classes/a.yml: 'parameters: {ntp: {host: pool}}'
    nodes/n.yml: 'classes: [a]'
    formulas/ntp/init.sls: '{{ pillar.ntp.host }}'
  args: [uses, 'ntp:host', --formulas, formulas]
  says: ["Read by code\n  formulas/ntp/init.sls:1"]
  never_says: [Not seen]

- name: uses hides secrets
  files:
    classes/a.yml: 'parameters: {db: {user: app, password: hunter2}}'
    nodes/n.yml: 'classes: [a]'
  args: [uses, 'db:user']
  says: ['password: <hidden>']
  never_says: [hunter2]
