- name: unique reports a value that two nodes of one cluster have, at the later one
  files: &addresses
    classes/net.yml: 'parameters: {net: {address: "${_param:address}"}}'
    nodes/a.yml: "classes: [net]\nparameters:\n  cluster: blue\n  _param: {address: 10.0.0.1}\n"
    nodes/b.yml: "classes: [net]\nparameters:\n  cluster: blue\n  _param: {address: 10.0.0.1}\n"
    nodes/c.yml: "classes: [net]\nparameters:\n  cluster: red\n  _param: {address: 10.0.0.1}\n"
  rule:
  - unique: net:address
    within: cluster
  args: [check]
  exit: 1
  findings: ['case nodes/b.yml:4']
  says: ['`a`, `b`', nodes/a.yml]

- name: unique without within compares all nodes
  files: *addresses
  rule:
  - unique: net:address
  args: [check]
  exit: 1
  findings: ['case nodes/b.yml:4', 'case nodes/c.yml:4']

- name: unique compares with the nodes outside the paths that are checked
  files: *addresses
  rule:
  - unique: net:address
    within: cluster
  args: [check, nodes/a.yml]
  exit: 1
  findings: ['case nodes/a.yml:4']

- name: unique says when no node has the key of within
  files: *addresses
  rule:
  - unique: net:address
    within: clustr
  args: [check]
  exit: 1
  says: ['did you mean `cluster`']

- name: unique reports an inherited value once, judges lists by item, and passes over null
  files:
    classes/base.yml: "parameters:\n  ids:\n  - 7\n  - null\n"
    nodes/a.yml: 'classes: [base]'
    nodes/b.yml: "classes: [base]\nparameters: {ids: [8, 8]}\n"
  rule:
  - unique: ids
  args: [check]
  exit: 1
  findings: ['case classes/base.yml:3']

- name: schema reports at the line that set the value, through references and appended lists
  files: &apps
    app.schema.json: |
      {"type": "object", "required": ["port"], "additionalProperties": false,
       "properties": {"port": {"type": "integer"}, "hosts": {"items": {"type": "string"}}}}
    classes/apps.yml: |
      parameters:
        apps:
          web:
            port: ${_param:port}
            hosts: [a]
          db:
            hosts: []
    nodes/a.yml: |
      classes: [apps]
      parameters:
        _param:
          port: http
        apps:
          web:
            hosts:
            - 5
            colour: red
    nodes/b.yml: "classes: [apps]\nparameters: {_param: {port: 80}, apps: {db: {hosts: [b]}}}\n"
  rule:
  - schema: apps:*
    file: app.schema.json
  args: [check]
  exit: 1
  findings: ['case classes/apps.yml:6', 'case nodes/a.yml:4', 'case nodes/a.yml:8', 'case nodes/a.yml:9']

- name: a boolean key of a schema matches that key in a merged map and in a list
  files:
    classes/unused.yml: ''
    nodes/a.yml: |
      parameters:
        switch:
          on: 1
          off: text
          ports:
          - on: 1
            off: text
  rule:
  - schema: switch
    inline:
      additionalProperties: false
      properties:
        on: {type: string}
        off: {type: string}
        ports:
          items: {properties: {on: {type: string}, off: {type: string}}, additionalProperties: false}
  args: [check]
  exit: 1
  findings: ['case nodes/a.yml:3', 'case nodes/a.yml:6']

- name: a schema may stand in the step, or under inline
  files: *apps
  rule:
  - schema: apps:web:port
    type: integer
  - schema: apps:web:hosts
    inline: {items: {type: string}}
  args: [check]
  exit: 1
  findings: ['case nodes/a.yml:4', 'case nodes/a.yml:8']

- name: schema passes over what a node may still get, and hides a secret
  files:
    classes/db.yml: |
      classes: [vendor.db]
      parameters:
        db: {port: '${vendor:port}', password: hunter2abc}
    nodes/a.yml: 'classes: [db]'
  rule:
  - schema: db
    required: [host]
    properties: {port: {type: integer}, password: {minLength: 20}}
  args: [check, --ignore-missing, vendor]
  exit: 1
  findings: ['case classes/db.yml:3']
  says: [shorter than 20]
  never_says: [hunter2abc]

- name: a schema that names another document is refused, since nothing is fetched
  files: *apps
  rule:
  - schema: apps
    $ref: other.json
  args: [check]
  exit: 2
  says: [offline]

- name: a schema whose file is missing is refused
  files: *apps
  rule:
  - schema: apps
    file: gone.json
  args: [check]
  exit: 2
  says: [there is no file gone.json]

- name: a misspelt keyword of a schema is refused
  files: *apps
  rule:
  - schema: apps
    requird: [web]
  args: [check]
  exit: 2
  says: ['did you mean `required`']

- name: require reports an item of a list once, wherever it comes to stand in each node
  files:
    classes/first.yml: 'parameters: {jobs: [{name: a, cron: daily}]}'
    classes/second.yml: "parameters:\n  jobs:\n  - name: b\n"
    nodes/a.yml: 'classes: [first, second]'
    nodes/b.yml: 'classes: [second]'
  rule:
  - require: jobs:*:cron
  args: [check]
  exit: 1
  findings: ['case classes/second.yml:3']

- name: the check of a node reports what it lacks, even if that entry is in a class
  files: *apps
  rule:
  - require: apps:*:port
  - schema: apps:db
    required: [name]
  args: [check, nodes/b.yml]
  exit: 1
  findings: ['case classes/apps.yml:6', 'case classes/apps.yml:6']

- name: schema checks formats, and unique takes no notice of the order of keys
  files:
    classes/unused.yml: ''
    nodes/a.yml: "parameters:\n  peer: {host: a, port: 1}\n  address: not-one\n"
    nodes/b.yml: "parameters:\n  peer: {port: 1, host: a}\n"
  rule:
  - unique: peer
  - schema: address
    format: ipv4
  args: [check]
  exit: 1
  findings: ['case nodes/a.yml:3', 'case nodes/b.yml:2']

- name: unique tells large integers apart inside a map, and ignores the order of its keys
  files:
    classes/unused.yml: ''
    nodes/a.yml: 'parameters: {m: {a: 123456789012345678901234567890, b: 1}}'
    nodes/b.yml: 'parameters: {m: {a: 123456789012345678901234567891, b: 1}}'
    nodes/c.yml: 'parameters: {m: {b: 1, a: 123456789012345678901234567890}}'
  rule:
  - unique: m
  args: [check]
  exit: 1
  findings: ['case nodes/c.yml:1']
