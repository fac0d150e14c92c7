# Which keys Salt formulas read, and what `check`, `diff`, `migrate` and `explain` make of that.
- name: unread-key without formulas says what it lacks
  files: &model
    classes/app.yml: |
      parameters:
        app:
          server:
            port: 80
            old: 1
    nodes/n1.yml: 'classes: [app]'
  args: [check, --select, unread-key]
  says: ['what `unread-key` would find', --formulas DIR]

- name: a formula with states and no classes is accepted, also as Salt's own tree
  files:
    <<: *model
    salt/env/top.sls: 'base: {}'
    salt/env/app/init.sls: '{{ pillar.app.server.port }}'
  args: &lint [check, --select, unread-key, --formulas, salt]
  findings: ['unread-key classes/app.yml:5']

- name: the tests of a formula read no key
  files:
    <<: *model
    salt/app-formula/app/init.sls: '{{ pillar.app.server.port }}'
    salt/app-formula/tests/init.sls: '{{ pillar.app.server.old }}'
    salt/app-formula/app/_mapdata/init.sls: '{{ pillar.app | yaml }}'
  args: *lint
  findings: ['unread-key classes/app.yml:5']

- name: another formula's read counts, also through a loop over the whole pillar
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}'
    salt/watch/init.sls: '{{ pillar.watch.on }}{% for name, all in pillar.items() %}{{ all.server.old }}{{ all | yaml }}{% endfor %}'
  args: *lint
  findings: []

- name: a loop over the whole pillar does not hide every key
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}'
    salt/watch/init.sls: '{{ pillar.watch.on }}{% for name, all in pillar.items() %}{{ all | yaml }}{% endfor %}'
  args: *lint
  findings: ['unread-key classes/app.yml:5']

- name: a path under contents_pillar in the model is a read
  files:
    <<: *model
    classes/file.yml: 'parameters: {app: {file: {contents_pillar: "app:server:old"}}}'
    salt/app/init.sls: |
      {{ pillar.app.server.port }}:
        file.managed:
        - contents_pillar: {{ pillar.app.file.contents_pillar }}
  args: *lint
  findings: []
  never_says: ['the formula `app`']

- name: what is passed to a template out of sight is read whole
  files:
    <<: *model
    salt/app/init.sls: |
      conf:
        file.managed:
        - source: {{ pillar.app.source }}
        - context:
            server: {{ pillar.app.server }}
  args: *lint
  findings: []
  never_says: ['the formula `app`']

- name: the words of a template that does not parse count as read
  files:
    classes/app.yml: 'parameters: {app: {server: {port: 80, extra: {a: 1}, old: 1}}}'
    salt/app/init.sls: '{{ pillar.app.server.port }}'
    salt/app/files/broken.conf: 'old = {{ server.extra | yaml( }}'
  args: [check, --select, unread-key, --formulas, salt]
  says: ['`app:server:old`', 1 warning]

- name: a state that does not parse silences its formula, and no other
  files:
    <<: *model
    classes/db.yml: 'parameters: {db: {host: a, old: 1}}'
    salt/db/init.sls: '{{ pillar.db.host }}'
    salt/app/init.sls: '{{ pillar.app.server.port }}'
    salt/app/other.sls: "\n{% if %}"
  args: *lint
  findings: ['unread-key classes/db.yml:1']
  says: ['the formula `app` reads, since salt/app/other.sls:2 does not parse']

- name: an import that does not parse silences the formula
  files:
    <<: *model
    salt/app/init.sls: '{% from "app/map.jinja" import server %}{{ pillar.app.server.port }}'
    salt/app/map.jinja: '{% set server = %}'
  args: *lint
  findings: []
  says: ['salt/app/map.jinja:1 does not parse']

- name: an absent include silences the formula
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}{% include "common/more.sls" %}'
  args: *lint
  findings: []
  says: ['needs common/more.sls, which is not here']

- name: an include that may be missing silences nothing
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}{% include "app/more.sls" ignore missing %}'
  args: *lint
  findings: ['unread-key classes/app.yml:5']

- name: a wholly unknown key silences the formula
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}{{ salt["pillar.get"](grains.key) }}'
  args: *lint
  findings: []
  says: ['calls `pillar.get` with a key that is not known']

- name: a wholly unknown key in Python silences the formula
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}'
    salt/_modules/app.py: "def get(key):\n    return __salt__['pillar.get'](key)\n"
  args: *lint
  findings: []
  says: ['salt/_modules/app.py:2 calls `pillar.get`']

- name: a computed function of Salt silences the formula
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}{{ salt[grains.method]("app:server") }}'
  args: *lint
  findings: []
  says: [whose name is computed]

- name: a state in Python silences the formula
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}'
    salt/app/more.sls: "#!py\ndef run(): return {}\n"
  args: *lint
  findings: []
  says: ['the renderer `py`']

- name: a template in Mako silences the formula
  files:
    <<: *model
    salt/app/init.sls: "{{ pillar.app.server.port }}:\n  file.managed:\n  - template: mako\n"
  args: *lint
  findings: []
  says: ['salt/app/init.sls:3 has a template in mako']

- name: a formula that reads nothing under its name is not judged
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.application.port }}'
  args: *lint
  findings: []
  says: ['read no key below `app`']

- name: a chain of operators past the limit is refused
  files: *model
  setup: |
    mkdir -p salt/app
    { printf '{{ pillar.app.server.port'; yes ' ~ a' | head -n 200000 | tr -d '\n'; echo ' }}'; } > salt/app/init.sls
  args: *lint
  findings: []
  says: [past the limit of 2000 words]

- name: macros that multiply each other stop at the limit
  files: *model
  setup: |
    mkdir -p salt/app
    {
      echo '{% macro m0() %}{{ pillar.app.server.port }}{% endmacro %}'
      for i in $(seq 40); do echo "{% macro m$i() %}{{ m$((i - 1))() }}{{ m$((i - 1))() }}{% endmacro %}"; done
      echo '{{ m40() }}'
    } > salt/app/init.sls
  args: *lint
  findings: []
  says: [more steps to follow than the limit]

- name: classes that differ from the formula's own get a notice
  files:
    classes/service/app/init.yml: 'parameters: {app: {port: 80}}'
    salt/app-formula/metadata/service/init.yml: 'parameters: {app: {port: 81}}'
    salt/app-formula/app/init.sls: '{{ pillar.app.port }}'
  args: *lint
  says: ['the classes of `app` in classes/service differ']

- name: a name that is common in the formula is no hint from far away
  files:
    classes/app.yml: 'parameters: {app: {name: a, user: {ann: {name: ann, shell: sh}}}}'
    salt/app/init.sls: '{{ pillar.app.name }}{{ pillar.app.db.name }}{% for user in pillar.app.user.values() %}{{ user.shell }}{% endfor %}'
  args: [check, --select, unread-key, --formulas, salt]
  says: ['no formula reads `app:user:ann:name`']
  never_says: [did you mean]

- name: with --accept-changes, a corrected name overrides the right one
  files: &slip
    classes/base.yml: 'parameters: {app: {cpu_allocation_ratio: 16}}'
    nodes/n1.yml: "classes: [base]\nparameters: {app: {cpu_allocation: 8}}\n"
    salt/app/init.sls: '{{ pillar.app.cpu_allocation_ratio }}'
  args: [mv, 'app:cpu_allocation', 'app:cpu_allocation_ratio', --formulas, salt, --accept-changes]
  says: ['changes from `16` to `8`']
  after: any
  gets: {n1: {'app:cpu_allocation_ratio': 8, 'app:cpu_allocation': <unset>}}

- name: without it, the refusal names the flag
  files: *slip
  args: [mv, 'app:cpu_allocation', 'app:cpu_allocation_ratio', --formulas, salt]
  exit: 1
  says: [--accept-changes]

- name: a move that the formula would not read needs a person
  files: &reading
    <<: *model
    salt/app/init.sls: "\n{{ pillar.app.server.port }}"
  args: [mv, 'app:server:port', 'app:server:listen', --formulas, salt]
  exit: 1
  says: ['salt/app/init.sls:2', --accept-changes]

- name: effects accept goes on, and still names the line
  files: *reading
  rule: [{move: 'app:server:port', to: 'app:server:listen', effects: accept}]
  args: [migrate, --formulas, salt]
  says: ['is read at salt/app/init.sls:2']
  after: any
  gets: {n1: {'app:server:listen': 80}}

- name: a removal of a key that is read needs a person, and the other keys go
  files: *reading
  rule: [{remove: 'app:server:*'}]
  args: [migrate, --formulas, salt]
  exit: 1
  after: any
  gets: {n1: {'app:server:port': 80, 'app:server:old': <unset>}}

- name: a move of a map needs a person if a key in it stops being read
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.port }}{{ pillar.app.api.host }}'
  args: [mv, 'app:server', 'app:api', --formulas, salt]
  exit: 1
  says: ['`app:api:port` would not be read']

- name: only the last name of a chain of moves must be read
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.listen | default(pillar.app.server.port) }}'
  rule: [{move: 'app:server:port', to: 'app:server:between'}, {move: 'app:server:between', to: 'app:server:listen'}]
  args: [migrate, --formulas, salt]
  after: any
  gets: {n1: {'app:server:listen': 80}}
  never_says: [no formula reads, Not seen]

- name: a name that a loop takes may be changed
  files:
    <<: *model
    salt/app/init.sls: '{% for name, role in pillar.app.items() %}{{ role.port }}{% endfor %}'
  args: [mv, 'app:server', 'app:api', --formulas, salt]
  after: any
  gets: {n1: {'app:api:port': 80}}

- name: a move with no code in sight says so
  files: *model
  args: [mv, 'app:server:port', 'app:server:listen', --dry-run]
  says: ['Not seen: the code that reads `app`']

- name: a move below a formula that is not understood says so
  files:
    <<: *model
    salt/app/init.sls: '{{ salt["pillar.get"](grains.key) }}'
  args: [mv, 'app:server:port', 'app:server:listen', --dry-run, --formulas, salt]
  says: ['Not seen: which keys the formula `app` reads']

- name: check does not ask for a migration that the formula would not read
  files: *reading
  rule: &rename [{move: 'app:server:port', to: 'app:server:listen'}, {remove: 'app:server:old'}]
  args: [check, --formulas, salt]
  says: [No findings, is not asked for]

- name: nor for one whose old and new keys are both unread
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.bind }}'
  rule: *rename
  args: [check, --formulas, salt]
  says: [No findings, 'no formula reads `app:server:listen`']

- name: check asks for one that the formula reads
  files:
    <<: *model
    salt/app/init.sls: '{{ pillar.app.server.listen }}'
  rule: *rename
  args: [check, --formulas, salt]
  exit: 1
  findings: ['case classes/app.yml:4', 'case classes/app.yml:5']

- name: explain ends with the code that reads the key
  files: *reading
  args: [explain, n1, 'app:server:port', --formulas, salt]
  says: ["Code that reads it:\n  salt/app/init.sls:2"]

- name: unused-param counts a formula as a reader
  files:
    classes/app.yml: "parameters:\n  _param:\n    zone: a\n    old: b\n"
    salt/app/init.sls: '{{ pillar.app.port }}{{ salt["pillar.get"]("_param:zone") }}'
  args: [check, --select, unused-param, --formulas, salt]
  findings: ['unused-param classes/app.yml:4']

- name: an upgrade lists what stops being read, and its draft rule mends the renames
  files: &upgrade
    classes/app.yml: |
      parameters:
        app:
          engine: a
          gone: 1
          never: 1
          site:
            front: {adress: x, cert: c}
    nodes/n1.yml: 'classes: [app]'
    old/app/init.sls: |
      {% if pillar.app.engine == 'a' %}{% endif %}
      {% for site in pillar.app.site.values() %}{{ site.adress }}{{ site.cert }}{% endfor %}
      {{ pillar.app.gone }}
    new/app/init.sls: |
      {% if 'a' in pillar.app.plugins %}{% endif %}
      {% for site in pillar.app.site.values() %}{{ site.address }}{{ site.tls.cert }}{% endfor %}
  args: [diff, --formulas, old, --to-formulas, new]
  exit: 1
  says: [4 keys that the model sets stop being read, '`app:gone`, which old/app/init.sls:3 read', it has no likely successor, '1 node: n1']
  never_says: ['app:never']
  then: |
    mkdir draft && sed -n '/^id: /,$p' "$OUT" > draft/upgrade.yml
    reclint migrate --formulas new --rules draft --rule formula-upgrade
    reclint explain n1 app:plugins | grep -F 'is [a]'
    reclint explain n1 app:site:front:tls:cert && reclint explain n1 app:site:front:address
    reclint diff --formulas old --to-formulas new | grep '^1 key that'

- name: an upgrade in Markdown has the keys and the draft
  files: *upgrade
  args: [diff, --formulas, old, --to-formulas, new, --format, markdown]
  exit: 1
  says: ['**Stops being read**: n1. `app:engine`', "```yaml\nid: formula-upgrade"]

- name: an upgrade to a formula that is not understood claims nothing
  files:
    <<: *upgrade
    new/app/init.sls: '{{ salt["pillar.get"](grains.key) }}'
  args: [diff, --formulas, old, --to-formulas, new]
  exit: 1
  says: ['Not seen: which keys the formula `app` reads']

- name: an upgrade needs the old formulas
  files: *upgrade
  args: [diff, --to-formulas, new]
  exit: 2
  says: [--formulas DIR]

- name: a path under contents_pillar in the model holds a move back
  files:
    <<: *model
    classes/file.yml: 'parameters: {motd: {contents_pillar: "app:server:old"}}'
  args: [mv, 'app:server:old', 'app:server:new']
  exit: 1
  says: ['is read at classes/file.yml:1']

- name: a key that only references read may move, with no warning
  files:
    <<: *reading
    classes/file.yml: "classes: [app]\nparameters: {motd: '${app:server:old}'}"
  args: [mv, 'app:server:old', 'app:server:new', --formulas, salt, --dry-run]
  never_says: [no formula reads]

- name: a move names another formula that is not understood
  files:
    <<: *reading
    salt/other/init.sls: '#!py'
  args: [mv, 'app:server:old', 'app:server:new', --formulas, salt, --dry-run]
  says: ['Not seen: which keys the formula `other` reads']

- name: an upgrade sees a name that is split and a value that becomes a map, and drafts no collision
  files:
    classes/app.yml: 'parameters: {app: {ssl_cert: c, debug: true, a: {wait: 1, x: 1}, b: {wait: 2, x: 1}}}'
    old/app/init.sls: '{% set s = pillar.app %}{{ s.ssl_cert }}{% if s.debug %}{% endif %}{{ s.a.wait ~ s.b.wait ~ s.a.x ~ s.b.x }}'
    new/app/init.sls: '{% set s = pillar.app %}{{ s.ssl.cert }}{% if s.debug.enabled %}{% endif %}{{ s.wait ~ s.a.x ~ s.b.x }}'
  args: [diff, --formulas, old, --to-formulas, new]
  exit: 1
  says: ['to: app:ssl:cert', 'to: app:debug:enabled', in place of several keys]
  never_says: ['to: app:wait']

- name: a number is a key like any other
  files:
    classes/app.yml: 'parameters: {app: {ports: {80: a}}}'
    salt/app/init.sls: '{{ pillar.app.ports[80] }}'
  args: [explain, --class, app, 'app:ports:80', --formulas, salt]
  says: ["salt/app/init.sls:1\n"]

- name: a path with accents in a formula's plain text counts as read
  files:
    classes/app.yml: "parameters:\n  app:\n    server:\n      größe: 1\n      höhe: 2\n"
    nodes/n.yml: 'classes: [app]'
    formulas/app-formula/app/init.sls: 'app: {pkg.installed: []}'
    formulas/app-formula/app/files/run.sh: "salt-call pillar.get app:server:größe\n"
  args: [check, --select, unread-key, --formulas, formulas]
  findings: ['unread-key classes/app.yml:5']
