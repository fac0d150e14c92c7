# A move heeds the code of Kapitan, Commodore and Ansible.
- name: Jsonnet is followed through imports, variables, items and std.get
  files: &kapitan
    inventory/classes/shop.yml: |
      parameters:
        shop: {a: 1, b: 2, c: 3, d: 4, e: 5, free: 6, values: {inner: 1, other: 2}}
        kapitan:
          vars: {target: one}
          compile:
          - {input_type: jsonnet, input_paths: ['components/*.jsonnet'], output_path: .}
          - {input_type: kadet, input_paths: [components/pod], output_path: .}
          - {input_type: jinja2, input_paths: [templates], output_path: .}
    inventory/targets/one.yml: 'classes: [shop]'
    components/main.jsonnet: |
      local kap = import 'lib/kapitan.libjsonnet';
      local params = kap.inventory().parameters['shop'];
      // params.free is only in a comment
      local more = import 'more.libsonnet';
      { a: params.a, b: std.get(params, 'b', 0), chart: more.render(params.values), text: 'params.free' }
    lib/more.libsonnet: |
      local inv = (import 'lib/kapitan.libjsonnet').inventory();
      { c: inv.parameters.shop.c,
        render(values):: values.inner }
    components/pod/__init__.py: |
      from kapitan.inputs.kadet import inventory
      shop = inventory()["parameters"].shop
      def main():
          return {"d": f"size {shop.get('d')}"}
    templates/readme.md: |
      {% set shop = inventory.parameters.shop %}
      {{ shop.e }}
  rule: [{remove: 'shop:{a,b,c,d,e}'}]
  args: [migrate]
  exit: 1
  says:
  - '`shop:a` is read at components/main.jsonnet:5'
  - '`shop:b` is read at components/main.jsonnet:5'
  - '`shop:c` is read at lib/more.libsonnet:2'
  - '`shop:d` is read at components/pod/__init__.py:4'
  - '`shop:e` is read at templates/readme.md:2'

- name: a key that no input reads is moved, with all code in sight
  files: *kapitan
  args: [mv, 'shop:free', 'shop:spare']
  after: any
  gets: {one: {'shop:spare': 6}}
  never_says: [Not seen]

- name: a name that is looked up in a map which was passed on needs a person
  files: *kapitan
  args: [mv, 'shop:values:inner', 'shop:values:outer']
  exit: 1
  says: ['may be read at lib/more.libsonnet:3']

- name: any other key of that map is moved, and the verdict names the line
  files: *kapitan
  args: [mv, 'shop:values:other', 'shop:values:second', --dry-run]
  says: ['after components/main.jsonnet:5 passes on the whole map']

- name: each file of a project must read the new name
  files:
    <<: *kapitan
    templates/new.md: '{{ inventory.parameters.shop.first }}'
  args: [mv, 'shop:a', 'shop:first']
  exit: 1
  says: ['components/main.jsonnet:5']

- name: Kapitan reads all under its own key
  files: *kapitan
  args: [mv, 'kapitan:vars:target', 'kapitan:vars:name']
  exit: 1
  says: [Kapitan reads, --accept-changes]

- name: --accept-changes moves the key and leaves the code
  files: *kapitan
  args: [mv, 'shop:a', 'shop:first', --accept-changes]
  says: ['is read at components/main.jsonnet:5']
  after: any
  gets: {one: {'shop:first': 1}}
  then: grep -q params.a components/main.jsonnet

- name: a generator that is fetched at compile time is not seen
  files:
    inventory/targets/one.yml: |
      parameters:
        shop: {a: 1}
        kapitan:
          compile:
          - {input_type: kadet, input_paths: [generators/kubernetes], output_path: .}
  args: [mv, 'shop:a', 'shop:b', --dry-run]
  says: ['Not seen: the code in generators/kubernetes, which is not here']

- name: the search paths of Kapitan's settings are followed
  files:
    .kapitan: 'compile: {search-paths: [., system]}'
    inventory/targets/one.yml: |
      parameters:
        shop: {a: 1}
        kapitan:
          compile:
          - {input_type: jinja2, input_paths: [docs/one.md], output_path: .}
    system/docs/one.md: '{% include "docs/part.md" %}'
    system/docs/part.md: '{{ inventory_global.one.parameters.shop.a }}'
  args: [mv, 'shop:a', 'shop:b']
  exit: 1
  says: ['system/docs/part.md:1']

- name: a component's code holds a key back for its aliases too
  files:
    class/defaults.yml: 'parameters: {shop: {=_metadata: {multi_instance: true}, zone: a}}'
    class/shop.yml: 'parameters: {kapitan: {compile: []}}'
    tests/second.yml: 'parameters: {second: {zone: b}}'
    postprocess/fix.jsonnet: "local params = com.inventory().parameters.shop;\nparams.zone\n"
  args: [mv, 'shop:zone', 'shop:region']
  exit: 1
  says: [Nothing can be changed yet, 'postprocess/fix.jsonnet:2']

- name: Ansible's roles and playbooks are read, with their bare conditions
  files: &ansible
    classes/web.yml: |
      parameters:
        web: {port: 80, tls: true, root: /srv, peer: a, free: 1}
        _param: {zone: a, old: b}
        motd: |
          Welcome to
          {{ _param.zone }} on ${web:port}
    nodes/web01.yml: 'classes: [web]'
    site.yml: |
      - hosts: all
        tasks:
        - debug: {msg: "{{ hostvars['db'][\"web\"].peer }}"}
    roles/web/tasks/main.yml: |
      - name: Listen
        command: listen {{ web.port }}
        when:
        - web.tls is defined
    roles/web/templates/site.conf.j2: "\nroot {{ web['root'] }};\n"
  rule: [{remove: 'web:{tls,root,peer}'}, {move: 'web:port', to: 'web:listen'}]
  args: [migrate]
  exit: 1
  says:
  - '`web:port` is read at roles/web/tasks/main.yml:2'
  - '`web:tls` is read at roles/web/tasks/main.yml:4'
  - '`web:root` is read at roles/web/templates/site.conf.j2:2'
  - '`web:peer` is read at site.yml:3'

- name: a key that no role reads is moved, with all code in sight
  files: *ansible
  args: [mv, 'web:free', 'web:spare', --dry-run]
  never_says: [Not seen]

- name: unused-param counts Jinja in a value as a reader
  files: *ansible
  args: [check, --select, unused-param]
  says: ['`_param:old`', 1 warning]

- name: explain gives the line inside a block of text
  files: *ansible
  args: [explain, web01, '_param:zone']
  says: ["Code that reads it:\n  classes/web.yml:6"]

- name: an earlier step may change the Jinja that reads the key
  files:
    classes/web.yml: "parameters:\n  tls_dir: /etc/tls\n  cert: '{{ tls_dir }}/web.pem'\n"
    nodes/web01.yml: 'classes: [web]'
  rule: [{replace: '{{ tls_dir }}', with: '{{ cert_dir }}'}, {move: tls_dir, to: cert_dir}]
  args: [migrate]
  after: any
  gets: {web01: {cert_dir: /etc/tls}}

- name: a read counts inside another one, through any name for the inventory, and across modules
  files:
    inventory/targets/one.yml: |
      parameters:
        shop: {a: 1, b: 2, c: 3, d: 4, e: 5, f: 6}
        kapitan:
          compile:
          - {input_type: jsonnet, input_paths: [main.jsonnet], output_path: .}
          - {input_type: kadet, input_paths: [pod], output_path: .}
    main.jsonnet: |
      { a: inv.parameters.sizes[inv.parameters.shop.a],
        b: std.get(inv, 'parameters').shop.b,
        c: kap.jinja2_template('c.j2', inv) }
    c.j2: '{{ parameters.shop.c }}'
    pod/__init__.py: |
      from lib.sizes import size
      class Pod:
          shop = inventory().parameters.shop
          def body(self):
              return self.shop.d
    pod/typed.py: "p: dict = inventory().parameters\nprint(p.shop.e)\n"
    lib/sizes.py: 'size = inventory().parameters.shop.f'
  rule: [{remove: 'shop:*'}]
  args: [migrate]
  exit: 1
  says:
  - '`shop:a` is read at main.jsonnet:1'
  - '`shop:b` is read at main.jsonnet:2'
  - '`shop:c` is read at c.j2:1'
  - '`shop:d` may be read at pod/__init__.py:5'
  - '`shop:e` is read at pod/typed.py:2'
  - '`shop:f` is read at lib/sizes.py:1'

- name: a file that reads both names gets a warning
  files:
    <<: *kapitan
    templates/readme.md: '{{ inventory.parameters.shop.fifth | default(inventory.parameters.shop.e) }}'
  args: [mv, 'shop:e', 'shop:fifth', --dry-run]
  says: ['`shop:e` is still read at templates/readme.md:1']

- name: a template that does not parse is not seen
  files:
    <<: *kapitan
    templates/odd.md: '{% unknown %}'
  args: [mv, 'shop:free', 'shop:spare', --dry-run]
  says: ['templates/odd.md:1 does not parse']

- name: all files of Ansible's project count, also from an inventory below it
  files:
    ansible.cfg: "[defaults]\n"
    inventory/reclint.yml: ''
    inventory/classes/web.yml: 'parameters: {web: {a: 1, b: 2, c: 3, d: 4, e: 5}}'
    group_vars/all: 'a: "{{ web.a }}"'
    common/setup.yml: '- debug: var=web.b'
    motd.j2: '{{ web.c }}'
    vars.yml: '"{{ web.d }}": 1'
    site.yml: '[{hosts: all, roles: [someone.absent]}]'
  cwd: inventory
  setup: |
    printf 'id: gone\nsummary: gone\nsteps: [{remove: "web:*"}]\n' > gone.yml && mkdir own && mv gone.yml own
  args: [migrate, --rules, ../own, --rule, gone, --dry-run]
  exit: 1
  says: [../group_vars/all:1, ../common/setup.yml:1, ../motd.j2:1, ../vars.yml:1, 'the role `someone.absent`']
