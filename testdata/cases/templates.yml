# How a file is told to be plain, Jinja or Go, and the edits of templates that go to a person.
- name: tags inside the strings of plain YAML are text for another program
  files:
    play.yml: |
      task:
        old: "{{ item }}"
        run: ${{ github.ref }}
  args: [mv, 'task:old', 'task:new', --documents, play.yml]
  after:
    play.yml: |
      task:
        new: "{{ item }}"
        run: ${{ github.ref }}
  says: [Proven for 1 document]

- name: a Salt line without jinja makes a tag a part of a string
  files:
    app.sls: |
      #!yaml
      app:
        run: echo {# a
        run: b #}
  args: [check, --documents, app.sls]
  exit: 1
  findings: ['duplicate-key app.sls:4']

- name: a program for another renderer is named, and left alone
  files:
    app.sls: |
      #!py
      def run(): return {}
  args: [check, --documents, app.sls]
  exit: 1
  says: [a program for `py`]

- name: a key moves beside the blocks of a Go template
  files:
    templates/app.yaml: |
      app:
        old: {{ .Values.name | quote }}
        {{- with .Values.labels }}
        labels:
          {{- toYaml . | nindent 4 }}
        {{- end }}
  args: [mv, 'app:old', 'app:new', --documents, templates]
  after:
    templates/app.yaml: |
      app:
        new: {{ .Values.name | quote }}
        {{- with .Values.labels }}
        labels:
          {{- toYaml . | nindent 4 }}
        {{- end }}

- name: a value is not moved out of the loop that sets its variable
  files:
    app.sls: |
      web:
        name: shop
      {% for host in hosts %}
      db:
        host: {{ host }}
        port: 5432
      {% endfor %}
  args: [mv, 'db:host', 'web:db_host', --documents, app.sls]
  exit: 1

- name: a value is not moved between two settings of its variable
  files:
    app.sls: |
      {% set port = 80 %}
      web:
        name: shop
      {% set port = 5432 %}
      db:
        port: {{ port }}
        name: orders
  args: [mv, 'db:port', 'web:db_port', --documents, app.sls]
  exit: 1
  says: [past the `set` of a variable]

- name: a value moves past the setting of a variable that it does not read
  files:
    app.sls: |
      web:
        name: shop
      {% set other = 1 %}
      db:
        port: {{ port }}
        name: orders
  args: [mv, 'db:port', 'web:db_port', --documents, app.sls]
  after:
    app.sls: |
      web:
        db_port: {{ port }}
        name: shop
      {% set other = 1 %}
      db:
        name: orders

- name: a parent is not left empty in one branch
  files:
    app.sls: |
      ntp:
        {% if secure %}
        keys: [a]
        {% endif %}
        legacy: true
  rule: [{remove: 'ntp:legacy'}]
  args: [migrate, --documents, app.sls]
  exit: 1
  says: ['`ntp` would be left empty, and so null, in some branches']

- name: replace renames a variable where it is set and read, and no keyword or filter
  files:
    app.sls: |
      {% set lower = 'a' %}
      name: {{ lower | lower }}
  rule: [{replace: lower, with: small}]
  args: [migrate, --documents, app.sls]
  after:
    app.sls: |
      {% set small = 'a' %}
      name: {{ small | lower }}

- name: replace does not give a variable the name of another
  files:
    app.sls: |
      {% set stage = 'a' %}
      {% set phase = 'b' %}
      name: {{ stage }}{{ phase }}
  rule: [{replace: stage, with: phase}]
  args: [migrate, --documents, app.sls]
  exit: 1

- name: replace quotes a value of a template that newer YAML reads as a number
  files:
    app.sls: |
      tag: latest
      port: {{ port }}
  rule: [{replace: latest, with: '1e3'}]
  args: [migrate, --documents, app.sls]
  after:
    app.sls: |
      tag: '1e3'
      port: {{ port }}

- name: replace in JSON leaves the other escapes of the string as they are
  files:
    app.json: |
      {"path": "C:\\udev\/old\u00e9"}
  rule: [{replace: old, with: 'n"w'}]
  args: [migrate, --documents, app.json]
  after:
    app.json: |
      {"path": "C:\\udev\/n\"w\u00e9"}

- name: replace of a number changes a default, and leaves an index and a width alone
  files:
    app.sls: |
      a: {{ size | default(2) }}
      b: {{ parts[2] }}
      c: {{ text | indent(2) }}
      d: 2
  rule: [{replace: 2, with: 3}]
  args: [migrate, --documents, app.sls]
  after:
    app.sls: |
      a: {{ size | default(3) }}
      b: {{ parts[2] }}
      c: {{ text | indent(2) }}
      d: 3

- name: replace leaves a number in a condition to a person
  files:
    app.sls: |
      {% if size > 2 %}
      large: true
      {% endif %}
  rule: [{replace: 2, with: 3}]
  args: [migrate, --documents, app.sls]
  exit: 1
  says: [a part of the tag's logic]

- name: replace warns of the fields that it renames, which come from elsewhere
  files:
    app.sls: |
      a: {{ grains['host'] }}
      b: {{ pillar.host }}
      c: {{ name | default('host') }}
  rule: [{replace: host, with: node}]
  args: [migrate, --documents, app.sls]
  after: any
  says: ['read it from elsewhere: app.sls:1, app.sls:2.']

- name: replace warns of such a field in JSON too
  files:
    cookiecutter.json: |
      {"region": "north", "host": "{{ cookiecutter.region }}"}
  rule: [{replace: region, with: zone}]
  args: [migrate, --documents, cookiecutter.json]
  after: any
  says: ['read it from elsewhere: cookiecutter.json:1']

- name: replace warns of a part of a word that it leaves in the string of a tag
  files:
    app.sls: |
      suite: release_oak
      fallback: {{ suite | default('release_oak') }}
  rule: [{replace: oak, with: elm}]
  args: [migrate, --documents, app.sls]
  after:
    app.sls: |
      suite: release_elm
      fallback: {{ suite | default('release_oak') }}
  says: ["a word in a tag's string: app.sls:2"]

- name: replace does not part a reference in a class template from its key
  files:
    init.yml: |
      classes:
      - cluster.{{ name }}
      parameters:
        lab_host: gate.example.org
        gateway: ${lab_host}
  rule: [{replace: lab, with: prod}]
  args: [migrate, --documents, init.yml]
  exit: 1
  says: [a key that keeps its name]

- name: replace does not make a number of the text between two tags
  files:
    app.sls: |
      tag: {% if stable %}1.9.1{% else %}latest{% endif %}
  rule: [{replace: 1.9.1, with: '1.10'}]
  args: [migrate, --documents, app.sls]
  exit: 1
  says: [needs quotes between these tags]

- name: replace does not make a number of a string that a tag puts out
  files:
    app.sls: |
      tag: {{ tag | default('1.9.1') }}
  rule: [{replace: 1.9.1, with: '1.10'}]
  args: [migrate, --documents, app.sls]
  exit: 1
  says: [may need quotes where it is put out]

- name: replace does not end the quotes around a tag
  files:
    app.sls: |
      title: '{{ title | default("shop") }}'
  rule: [{replace: shop, with: "Ann's"}]
  args: [migrate, --documents, app.sls]
  exit: 1
  says: [may need quotes where it is put out]

- name: a value from a variable that is indented does not get another depth
  files:
    app.sls: |
      {% set body = limits | indent(4, true) %}
      web:
        limits: {{ body }}
        name: shop
  args: [mv, 'web:limits', 'web:pod:limits', --documents, app.sls]
  exit: 1
  says: [indents by a fixed amount]

- name: a value from a macro does not get another depth
  files:
    app.sls: |
      {% macro limits() %}
          cpu: 2
      {% endmacro %}
      web:
        limits: {{ limits() }}
        name: shop
  args: [mv, 'web:limits', 'web:pod:limits', --documents, app.sls]
  exit: 1
  says: [indents by a fixed amount]

- name: a value from an imported macro does not get another depth
  files:
    app.sls: |
      {% from 'lib.j2' import limits %}
      web:
        limits: {{ limits() }}
        name: shop
  args: [mv, 'web:limits', 'web:pod:limits', --documents, app.sls]
  exit: 1
  says: [indents by a fixed amount]

- name: a value from a Go variable that is indented does not get another depth
  files:
    chart.yaml: |
      {{- $limits := toYaml .Values.limits | nindent 4 }}
      web:
        limits: {{ $limits }}
        name: shop
  args: [mv, 'web:limits', 'web:pod:limits', --documents, chart.yaml]
  exit: 1
  says: [indents by a fixed amount]

- name: a Jinja comment moves with its key
  files:
    app.sls: |
      web:
        {# opened by hand #}
        port: 80
        name: {{ name }}
      listen:
        host: any
  args: [mv, 'web:port', 'listen:port', --documents, app.sls]
  after:
    app.sls: |
      web:
        name: {{ name }}
      listen:
        {# opened by hand #}
        port: 80
        host: any

- name: a Go comment is removed with its key
  files:
    chart.yaml: |
      web:
        {{- /* opened by hand */}}
        port: 80
        name: {{ .Values.name }}
  rule: [{remove: 'web:port'}]
  args: [migrate, --documents, chart.yaml]
  after:
    chart.yaml: |
      web:
        name: {{ .Values.name }}

- name: a new key does not come between a Jinja comment and its key
  files:
    app.sls: |
      web:
        {# opened by hand #}
        port: {{ port }}
  rule: [{add: 'web:tls', value: true}]
  args: [migrate, --documents, app.sls]
  after:
    app.sls: |
      web:
        tls: true
        {# opened by hand #}
        port: {{ port }}

- name: a key after a block within a line of JSON is left to a person
  files:
    app.json: |
      {
        {% if tls %}"cert": "a.pem",{% endif %}
        "port": 80
      }
  rule: [{set: port, value: 8080}]
  args: [migrate, --documents, app.json]
  exit: 1
  says: ['app.json:3', a block within a line]

- name: add says which parent only some branches have
  files:
    app.sls: |
      web:
        name: shop
      {% if tls %}
        ssl:
          port: 443
      {% endif %}
  rule: [{add: 'web:ssl:ciphers', value: high}]
  args: [migrate, --documents, app.sls]
  exit: 1
  says: ['the branches of the template that lack `web:ssl`']
  after:
    app.sls: |
      web:
        name: shop
      {% if tls %}
        ssl:
          ciphers: high
          port: 443
      {% endif %}

- name: add does not write parameters twice into the template of a class
  files:
    defaults.yml: |
      parameters:
        alert: '{{ job }} is down'
  rule: [{add: 'parameters:tls', value: true}]
  args: [migrate, --documents, defaults.yml]
  exit: 1
  says: [whose keys start below `parameters`]

- name: equal conditions do not agree if a tag between them changes what they read
  files:
    app.sls: |
      a:
        z: 1
      {% if l %}
        new: 1
      {% endif %}
      {% do l.pop() %}
      {% if l %}
        w: 1
      {% else %}
        old: 2
      {% endif %}
  args: [mv, 'a:old', 'a:new', --documents, app.sls]
  exit: 1

- name: a tag without quotes is not the same value as one in quotes
  files:
    app.sls: |
      old: {{ port }}
      new: "{{ port }}"
  args: [mv, old, new, --documents, app.sls]
  exit: 1
  says: [may get another value]

- name: a tag is not the same value after its variable is set
  files:
    app.sls: |
      old: {{ port }}
      {% set port = 80 %}
      new: {{ port }}
  args: [mv, old, new, --documents, app.sls]
  exit: 1
  says: [may get another value]

- name: two equal tags become one
  files:
    app.sls: |
      old: {{ port }}
      new: {{ port }}
  args: [mv, old, new, --documents, app.sls]
  after:
    app.sls: |
      new: {{ port }}

- name: the renderer nacl reads YAML, as gpg does
  files:
    app.sls: "#!yaml|nacl\nport: 1\nport: 2\n"
  args: [check, --documents, app.sls]
  exit: [0, 1]
  findings: ['duplicate-key app.sls:3']
