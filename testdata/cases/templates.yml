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
