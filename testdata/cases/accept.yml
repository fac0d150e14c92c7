# --accept-changes, and references that open in the view of a class. tests/cases/case.rs describes the fields.

- name: with --accept-changes, a rule moves an override to the new name that a read-only class already reads
  files:
    nodes/web01.example.org.yml: |
      classes:
      - cluster.blue
    classes/system/web.yml: |
      parameters:
        _param:
          web_port: 80
        web:
          port: ${_param:web_port}
    classes/cluster/blue.yml: |
      classes:
      - system.web
      parameters:
        _param:
          port: 8080
  rule:
  - move: _param:port
    to: _param:web_port
  args: [migrate, --read-only, classes/system, --accept-changes]
  after: any
  gets:
    web01.example.org:
      web:port: 8080
      _param:port: <unset>

- name: without the flag, that move is refused, and the refusal names the flag
  files: &misspelt
    nodes/web.yml: |
      classes: [system.web, blue]
    classes/system/web.yml: |
      parameters:
        _param:
          listen_port: 80
        port: ${_param:listen_port}
    classes/blue.yml: |
      parameters:
        _param:
          lisetn_port: 8080
  rule:
  - {move: '_param:lisetn_port', to: '_param:listen_port'}
  args: [migrate, --read-only, classes/system]
  exit: 1
  says: ['`port` would be `8080` instead of `80`', --accept-changes]

- name: the command that misspelt-param gives makes the name take effect
  files: *misspelt
  args: [check, --select, misspelt-param]
  says: ['reclint mv _param:lisetn_port _param:listen_port --accept-changes']
  then: |
    reclint mv _param:lisetn_port _param:listen_port --accept-changes | grep -F '`port` changes from `80` to `8080`'

- name: an override that is removed falls back on its default only if that is accepted
  files: &override
    nodes/web.yml: |
      classes: [system.web, blue]
    classes/system/web.yml: |
      parameters:
        _param:
          port: 80
        port: ${_param:port}
    classes/blue.yml: |
      parameters:
        _param:
          port: 8080
        name: blue
  args: [rm, '_param:port', classes/blue.yml]
  exit: 1
  says: [--accept-changes]

- name: effects accept lets it fall back, and each change is reported
  files: *override
  rule:
  - {remove: '_param:port', paths: classes/blue.yml, effects: accept}
  args: [migrate]
  after:
    classes/blue.yml: |
      parameters:
        name: blue
  says: ['`port` changes from `8080` to `80`', '`_param:port` changes from `8080` to `80`']

- name: a node that would start failing blocks, and the flag is not offered
  files: *override
  args: [rm, '_param:port', --accept-changes]
  exit: 1
  says: [would fail]
  never_says: [go on with]

- name: a read-only reference that cannot follow names the flag if a default is left for it
  files: *override
  args: [mv, '_param:port', '_param:blue_port', --read-only, classes/system]
  exit: 1
  says: [cannot follow, --accept-changes]

- name: with the flag, that reference falls back on the default
  files: *override
  args: [mv, '_param:port', '_param:blue_port', --read-only, classes/system, --accept-changes]
  after: any
  says: ['still reads `_param:port`']
  gets:
    web: {port: 80, '_param:blue_port': 8080}

- name: a read-only reference with no default left blocks even with the flag
  files:
    nodes/web.yml: |
      classes: [system.web]
      parameters: {_param: {port: 1}}
    classes/system/web.yml: |
      parameters:
        port: ${_param:port}
  args: [mv, '_param:port', '_param:other', --read-only, classes/system, --accept-changes]
  exit: 1
  says: [cannot follow]
  never_says: [with --accept-changes]

- name: a reference that opens only in the view of a class is a warning
  files:
    nodes/web.yml: |
      classes: [web]
      parameters: {_param: {port: 1}}
    classes/web.yml: |
      parameters:
        _param:
          port: 80
        port: ${_param:port}
  args: [rm, '_param:port', classes]
  after:
    classes/web.yml: |
      parameters:
        port: ${_param:port}
  says: ['references to `_param:port` are now open in the view of `web`', No node gets anything different]

- name: so it is in a class that none of the nodes includes
  files:
    nodes/web.yml: |
      parameters: {name: web}
    classes/port.yml: |
      parameters: {_param: {port: 80}}
    classes/spare.yml: |
      classes: [port]
      parameters:
        port: ${_param:port}
  rule:
  - remove-include: port
  args: [migrate]
  after: any
  says: ['are now open in the view of `spare`']

- name: with no node in sight, nothing shows that only a class is concerned
  files: &classes_only
    classes/web.yml: |
      parameters:
        _param:
          port: 80
        port: ${_param:port}
  args: [rm, '_param:port']
  exit: 1
  says: [would fail, --accept-changes]

- name: the flag then makes it a warning
  files: *classes_only
  args: [rm, '_param:port', --accept-changes]
  after: any
  says: [are now open]

- name: an accepted change may choose another class
  files:
    nodes/web.yml: |
      classes: [base, blue, pick]
    classes/base.yml: |
      parameters: {size: small}
    classes/blue.yml: |
      parameters: {size: large, name: blue}
    classes/pick.yml: |
      classes: ['size.${size}']
    classes/size/small.yml: |
      parameters: {cores: 1}
    classes/size/large.yml: |
      parameters: {cores: 8}
  args: [rm, size, classes/blue.yml, --accept-changes]
  after: any
  says: ['`cores` changes from `8` to `1`']

- name: a reader that would change holds back only the keys that it reads
  args: [rm, '*:old']
  exit: 1
  files:
    classes/base.yml: |
      parameters:
        shown: at ${between}
        between: ${read:old}
        read: {old: default}
    reclint.yml: |
      read-only: [classes/base.yml]
    nodes/n.yml: |
      classes: [base]
      parameters:
        read:
          old: own
        unread:
          old: 1
          keep: 1
  after:
    nodes/n.yml: |
      classes: [base]
      parameters:
        read:
          old: own
        unread:
          keep: 1
  says: ['not done (`read:old` is removed)', 'go on with --accept-changes']
  never_says: ['not done (`unread:old`']
