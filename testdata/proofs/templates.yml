# Edits of templates whose branches have the right data, and which may not render as they should.
# src/change/prove/tests.rs describes the fields.

- name: a tag shapes the template
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: 1
      {% if a %}
      x: 2
      {% endif %}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it stays as it is
    edit:
      app.sls: |
        new: 1
        {% if a %}
        x: 2
        {% endif %}
  wrong:
  - name: its condition changes
    edit:
      app.sls: |
        new: 1
        {% if b %}
        x: 2
        {% endif %}
    says: the template's tags would change

- name: a statement has a line of its own
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {% set a = 1 %}
      old: 1
      x: 2
  step: '{remove: old}'
  keys: [old]
  right:
  - name: it stays
    edit:
      app.sls: |
        {% set a = 1 %}
        x: 2
  wrong:
  - name: it goes with the key below it
    edit:
      app.sls: |
        x: 2
    says: the template's tags would change

- name: a value holds a whole block
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: {% if a %}b{% else %}c{% endif %}
      x: {{ d }}
  step: '{remove: old}'
  keys: [old]
  right:
  - name: the block goes with its key
    edit:
      app.sls: |
        x: {{ d }}

- name: a value holds a statement
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: b{% set a = 1 %}
      x: {{ a }}
  step: '{remove: old}'
  keys: [old]
  wrong:
  - name: the statement goes with its key
    edit:
      app.sls: |
        x: {{ a }}
    says: the template's tags would change

- name: a value holds a block that sets a variable
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: b{% set a %}c{% endset %}
      x: {{ a }}
  step: '{remove: old}'
  keys: [old]
  wrong:
  - name: the block goes with its key
    edit:
      app.sls: |
        x: {{ a }}
    says: the template's tags would change

- name: a value reads a variable
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {% set a = 1 %}
      old: {{ a }}
      x: 1
      {% set a = 2 %}
      z: 2
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it stays between the same statements
    edit:
      app.sls: |
        {% set a = 1 %}
        x: 1
        new: {{ a }}
        {% set a = 2 %}
        z: 2
  wrong:
  - name: it passes a statement that sets the variable
    edit:
      app.sls: |
        {% set a = 1 %}
        x: 1
        {% set a = 2 %}
        new: {{ a }}
        z: 2
    says: past the `set` of a variable

- name: a value reads a list
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: {{ a }}
      x: 1
      {% do a.append(1) %}
      z: 2
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it stays above the statement that adds to the list
    edit:
      app.sls: |
        x: 1
        new: {{ a }}
        {% do a.append(1) %}
        z: 2
  wrong:
  - name: it passes that statement
    edit:
      app.sls: |
        x: 1
        {% do a.append(1) %}
        new: {{ a }}
        z: 2
    says: a template tag would move past

- name: a new value reads a variable
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      web:
        x: 1
      {% set a = 1 %}
      z: 2
  step: '{add: "web:new", value: "{{ a }}"}'
  keys: ['web:new']
  wrong:
  - name: it stands above the statement that sets it
    edit:
      app.sls: |
        web:
          x: 1
          new: "{{ a }}"
        {% set a = 1 %}
        z: 2
    says: read a variable where that is not set

- name: a new value reads a variable that is set above
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {% set a = 1 %}
      web:
        x: 1
  step: '{add: "web:new", value: "{{ a }}"}'
  keys: ['web:new']
  right:
  - name: it is added
    edit:
      app.sls: |
        {% set a = 1 %}
        web:
          x: 1
          new: "{{ a }}"

- name: a new value reads a variable from outside
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      web:
        x: {{ b }}
  step: '{add: "web:new", value: "{{ a }}"}'
  keys: ['web:new']
  right:
  - name: it is added
    edit:
      app.sls: |
        web:
          x: {{ b }}
          new: "{{ a }}"

- name: the template has a raw block
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: "{{ a }}"
      {% raw %}
      x: "{{ b }}"
      {% endraw %}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: the tag stays outside it
    edit:
      app.sls: |
        new: "{{ a }}"
        {% raw %}
        x: "{{ b }}"
        {% endraw %}
  wrong:
  - name: the tag moves into it
    edit:
      app.sls: |
        {% raw %}
        new: "{{ a }}"
        x: "{{ b }}"
        {% endraw %}
    says: into a `raw` block

- name: a tag has no quotes
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: {{ a }}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it gets none
    edit:
      app.sls: |
        new: {{ a }}
  wrong:
  - name: it gets double quotes
    edit:
      app.sls: |
        new: "{{ a }}"
    says: would get other quotes
  - name: it gets single quotes
    edit:
      app.sls: |
        new: '{{ a }}'
    says: would get other quotes
  - name: it becomes a block of text
    edit:
      app.sls: |
        new: |-
          {{ a }}
    says: the template's tags would change

- name: a tag is in a key
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old:
        {{ a }}: 1
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it gets no quotes
    edit:
      app.sls: |
        new:
          {{ a }}: 1
  wrong:
  - name: it gets double quotes
    edit:
      app.sls: |
        new:
          "{{ a }}": 1
    says: would get other quotes
  - name: it gets single quotes
    edit:
      app.sls: |
        new:
          '{{ a }}': 1
    says: would get other quotes

- name: a tag indents by a fixed amount
  files:
    reclint.yml: |
      documents: [app.*]
    app.gotmpl: |
      web:
        x: 1
      old: {{ toYaml .a | nindent 2 }}
  step: '{move: old, to: "web:new"}'
  keys: [old]
  wrong:
  - name: it moves one level down
    edit:
      app.gotmpl: |
        web:
          x: 1
          new: {{ toYaml .a | nindent 2 }}
    says: would get another depth

- name: a tag indents by a fixed amount, and keeps its depth
  files:
    reclint.yml: |
      documents: [app.*]
    app.gotmpl: |
      web:
        old: {{ toYaml .a | nindent 4 }}
      mail:
        x: 1
  step: '{move: "web:old", to: "mail:settings"}'
  keys: ['web:old']
  right:
  - name: it moves
    edit:
      app.gotmpl: |
        mail:
          x: 1
          settings: {{ toYaml .a | nindent 4 }}

- name: a tag puts out keys
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      web:
        x: 1
        {{ extra }}
      old:
        z: 2
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: they keep their parent
    edit:
      app.sls: |
        new:
          z: 2
        web:
          x: 1
          {{ extra }}
  wrong:
  - name: the moved key comes between
    edit:
      app.sls: |
        web:
          x: 1
        new:
          z: 2
          {{ extra }}
    says: the output of the tag on line 3 would get another parent

- name: a tag puts out keys beside a key that moves
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: 1
      mail:
        z: 2
      web:
        x: 1
        {{ extra }}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: they keep their parent
    edit:
      app.sls: |
        mail:
          z: 2
        new: 1
        web:
          x: 1
          {{ extra }}
  wrong:
  - name: another key takes the place of their parent
    edit:
      app.sls: |
        new: 1
        web:
          x: 1
        mail:
          z: 2
          {{ extra }}
    says: the output of the tag on line 6 would get another parent

- name: a tag puts out keys at a fixed depth
  files:
    reclint.yml: |
      documents: [app.*]
    app.gotmpl: |
      old: 1
      mail:
        z: 2
      web:
        x: 1
      {{ toYaml .a | indent 2 }}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: they keep their parent
    edit:
      app.gotmpl: |
        mail:
          z: 2
        new: 1
        web:
          x: 1
        {{ toYaml .a | indent 2 }}
  wrong:
  - name: another key takes the place of their parent
    edit:
      app.gotmpl: |
        new: 1
        web:
          x: 1
        mail:
          z: 2
        {{ toYaml .a | indent 2 }}
    says: would get another parent

- name: a tag puts out the whole value of a key
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old: 1
      mail:
      web:  # why
      {{ extra }}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it stays below that key
    edit:
      app.sls: |
        mail:
        new: 1
        web:  # why
        {{ extra }}
  wrong:
  - name: it comes below another
    edit:
      app.sls: |
        new: 1
        web:  # why
        mail:
        {{ extra }}
    says: would get another parent

- name: a tag puts out keys below the key that is renamed
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      old:
        x: 1
        {{ extra }}
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: they stay below it
    edit:
      app.sls: |
        new:
          x: 1
          {{ extra }}

- name: a tag trims the line after it
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      web:
        x: 1
      {% if a %}
        z: 2
      {% endif -%}
      old: 1
      other: 2
  step: '{remove: old}'
  keys: [old]
  right:
  - name: the next line has no indentation either
    edit:
      app.sls: |
        web:
          x: 1
        {% if a %}
          z: 2
        {% endif -%}
        other: 2

- name: a tag trims a line that has no indentation
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      web:
        x: 1
      {% if a %}
        z: 2
      {% endif -%}
      old: 1
  step: '{move: old, to: "web:new"}'
  keys: [old]
  right:
  - name: the key moves above the tag
    edit:
      app.sls: |
        web:
          x: 1
          new: 1
        {% if a %}
          z: 2
        {% endif -%}
  wrong:
  - name: an indented line takes its place
    edit:
      app.sls: |
        web:
          x: 1
        {% if a %}
          z: 2
        {% endif -%}
          new: 1
    says: would give the next line another indentation

- name: a tag trims the line before it
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {%- set a = 1 -%}
      old: 1
      x: 2
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it stays at the top
    edit:
      app.sls: |
        {%- set a = 1 -%}
        x: 2
        new: 1
  wrong:
  - name: a key moves above it
    edit:
      app.sls: |
        new: 1
        {%- set a = 1 -%}
        x: 2
    says: is not YAML once its tags have trimmed the white space

- name: a comment of the template stands above a key
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      x: 1
      {# why #}
      old: {{ a }}
      z: 2
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it moves along
    edit:
      app.sls: |
        x: 1
        z: 2
        {# why #}
        new: {{ a }}
  wrong:
  - name: it is lost
    edit:
      app.sls: |
        x: 1
        new: {{ a }}
        z: 2
    says: the comment on line 2 would be lost
  - name: it stays behind, above the next key
    edit:
      app.sls: |
        x: 1
        {# why #}
        z: 2
        new: {{ a }}
    says: the comment on line 2 would end up at another key
