# Edits for `replace` that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: strings
  files:
    classes/a.yml: |
      parameters: {host: a.lab.b.lab, l: [lab], x: other, lab: 1}
  step: '{replace: lab, with: prod}'
  keys: [host, 'l:0', x]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {host: a.prod.b.prod, l: [prod], x: other, lab: 1}
  wrong:
  - name: one mention in a string is missed
    edit:
      classes/a.yml: |
        parameters: {host: a.prod.b.lab, l: [prod], x: other, lab: 1}
  - name: one string is missed
    edit:
      classes/a.yml: |
        parameters: {host: a.prod.b.prod, l: [lab], x: other, lab: 1}
  - name: the whole string is replaced
    edit:
      classes/a.yml: |
        parameters: {host: prod, l: [prod], x: other, lab: 1}
  - name: another string changes
    edit:
      classes/a.yml: |
        parameters: {host: a.prod.b.prod, l: [prod], x: prod, lab: 1}
  - name: a key is renamed
    edit:
      classes/a.yml: |
        parameters: {host: a.prod.b.prod, l: [prod], x: other, prod: 1}

- name: in
  files:
    classes/a.yml: |
      parameters: {web: {host: lab}, db: {host: lab}}
  step: '{replace: lab, with: prod, in: web}'
  keys: ['web:host', 'db:host']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {web: {host: prod}, db: {host: lab}}
  wrong:
  - name: a string outside changes
    edit:
      classes/a.yml: |
        parameters: {web: {host: prod}, db: {host: prod}}
    says: '`db:host` is not a key of this step'

- name: in, below a prefix
  files:
    classes/a.yml: |
      parameters: {~web: {host: lab}}
  step: '{replace: lab, with: prod, in: web}'
  keys: ['~web:host', 'web:host']
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {~web: {host: prod}}
  wrong:
  - name: the prefix goes
    edit:
      classes/a.yml: |
        parameters: {web: {host: prod}}

- name: numbers
  files:
    classes/a.yml: |
      parameters: {port: 80, other: 8080}
  step: '{replace: 80, with: 90}'
  keys: [port, other]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {port: 90, other: 8080}
  wrong:
  - name: a part of a number changes
    edit:
      classes/a.yml: |
        parameters: {port: 90, other: 9090}
    says: not a key of this step
  - name: the number becomes a string
    edit:
      classes/a.yml: |
        parameters: {port: '90', other: 8080}

- name: a class name
  files:
    classes/a.yml: |
      classes: [lab]
      parameters: {host: lab}
    classes/lab.yml: |
      parameters: {x: 1}
    classes/prod.yml: |
      parameters: {x: 1}
  step: '{replace: lab, with: prod}'
  keys: [host, classes]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        classes: [lab]
        parameters: {host: prod}
  wrong:
  - name: the include changes
    edit:
      classes/a.yml: |
        classes: [prod]
        parameters: {host: prod}

- name: a reference
  files:
    nodes/n.yml: |
      parameters: {hosts: {lab: x}, url: '${hosts:lab}'}
    classes/spare.yml: |
      parameters: {unused: 1}
  step: '{replace: lab, with: prod}'
  keys: [url]
  wrong:
  - name: it breaks
    edit:
      nodes/n.yml: |
        parameters: {hosts: {lab: x}, url: '${hosts:prod}'}
    says: would fail

- name: a reference beside an absent layer
  files:
    reclint.yml: |
      ignore-missing: ['service']
    nodes/n.yml: |
      classes: [service.ssh]
      parameters: {hosts: {lab: x}, url: '${hosts:lab}'}
    classes/spare.yml: |
      parameters: {unused: 1}
  step: '{replace: lab, with: prod}'
  keys: [url]
  wrong:
  - name: it breaks
    edit:
      nodes/n.yml: |
        classes: [service.ssh]
        parameters: {hosts: {lab: x}, url: '${hosts:prod}'}

- name: a template
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {% set lab = 1 %}
      {% set label = 2 %}
      host: {{ lab }}
      "{{ lab }}": 1
  step: '{replace: lab, with: prod}'
  keys: ['', host]
  right:
  - name: what reclint does
    edit:
      app.sls: |
        {% set prod = 1 %}
        {% set label = 2 %}
        host: {{ prod }}
        "{{ prod }}": 1
  wrong:
  - name: a longer name changes
    edit:
      app.sls: |
        {% set prod = 1 %}
        {% set prodel = 2 %}
        host: {{ prod }}
        "{{ prod }}": 1
    says: tags would change
  - name: the statement keeps the old name
    edit:
      app.sls: |
        {% set lab = 1 %}
        {% set label = 2 %}
        host: {{ prod }}
        "{{ prod }}": 1
  - name: the value keeps the old name
    edit:
      app.sls: |
        {% set prod = 1 %}
        {% set label = 2 %}
        host: {{ lab }}
        "{{ prod }}": 1
  - name: the key gets another name
    edit:
      app.sls: |
        {% set prod = 1 %}
        {% set label = 2 %}
        host: {{ prod }}
        "{{ test }}": 1

- name: a plain key of a template
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      {% set lab = 1 %}
      host: {{ lab }}
      lab: 1
  step: '{replace: lab, with: prod}'
  keys: ['', host]
  right:
  - name: what reclint does
    edit:
      app.sls: |
        {% set prod = 1 %}
        host: {{ prod }}
        lab: 1
  wrong:
  - name: it is renamed
    edit:
      app.sls: |
        {% set prod = 1 %}
        host: {{ prod }}
        prod: 1

- name: every file
  files:
    classes/a.yml: |
      parameters: {host: lab}
    classes/b.yml: |
      parameters: {host: lab}
  step: '{replace: lab, with: prod}'
  keys: [host]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {host: prod}
      classes/b.yml: |
        parameters: {host: prod}
  - name: the missed file is reported
    edit:
      classes/a.yml: |
        parameters: {host: prod}
    skipped: [{path: classes/b.yml, key: host}]
  wrong:
  - name: one file is missed
    edit:
      classes/a.yml: |
        parameters: {host: prod}
  - name: the missed file is not the one that is reported
    edit:
      classes/a.yml: |
        parameters: {host: prod}
    skipped: [{path: classes/a.yml, key: host}]
  - name: another file changes too
    edit:
      classes/a.yml: |
        parameters: {host: prod}
      classes/b.yml: |
        parameters: {host: prod}
        applications: [extra]

- name: paths and except
  files:
    classes/site/a.yml: |
      parameters: {host: lab}
    classes/site/lab.yml: |
      parameters: {host: lab}
    classes/other.yml: |
      parameters: {host: lab}
  step: '{replace: lab, with: prod, paths: classes/site/**, except: classes/site/lab.yml}'
  keys: [host]
  right:
  - name: what reclint does
    edit:
      classes/site/a.yml: |
        parameters: {host: prod}
  wrong:
  - name: a file outside paths is edited
    edit:
      classes/site/a.yml: |
        parameters: {host: prod}
      classes/other.yml: |
        parameters: {host: prod}
  - name: a file in except is edited
    edit:
      classes/site/a.yml: |
        parameters: {host: prod}
      classes/site/lab.yml: |
        parameters: {host: prod}

- name: a read-only class
  files:
    reclint.yml: |
      read-only: [classes/vendor]
    classes/a.yml: |
      parameters: {host: lab}
    classes/vendor/v.yml: |
      parameters: {host: lab}
    nodes/n.yml: |
      classes: [vendor.v]
  step: '{replace: lab, with: prod}'
  keys: [host]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {host: prod}
  wrong:
  - name: it is edited
    edit:
      classes/a.yml: |
        parameters: {host: prod}
      classes/vendor/v.yml: |
        parameters: {host: prod}

- name: an inline ignore
  files:
    classes/a.yml: |
      parameters: {host: lab}
    classes/b.yml: |
      parameters:
        host: lab  # reclint: ignore[own]
    classes/c.yml: |
      parameters:
        host: lab  # reclint: ignore[other]
  step: '{replace: lab, with: prod}'
  keys: [host]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {host: prod}
      classes/c.yml: |
        parameters:
          host: prod  # reclint: ignore[other]
  wrong:
  - name: the ignored line is edited
    edit:
      classes/a.yml: |
        parameters: {host: prod}
      classes/c.yml: |
        parameters:
          host: prod  # reclint: ignore[other]
      classes/b.yml: |
        parameters:
          host: prod  # reclint: ignore[own]
  - name: an ignore of another rule is obeyed
    edit:
      classes/a.yml: |
        parameters: {host: prod}

- name: when
  files:
    classes/a.yml: |
      parameters: {host: lab}
    classes/b.yml: |
      parameters: {host: lab}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [b]
      parameters: {site: south}
  step: '{replace: lab, with: prod, when: {site: north}}'
  keys: [host]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {host: prod}
  wrong:
  - name: a file for which it does not hold is edited
    edit:
      classes/a.yml: |
        parameters: {host: prod}
      classes/b.yml: |
        parameters: {host: prod}
  - name: only the wrong file is edited
    edit:
      classes/b.yml: |
        parameters: {host: prod}

- name: views that disagree on when
  files:
    classes/a.yml: |
      parameters: {host: lab}
    classes/shared.yml: |
      parameters: {host: lab}
    nodes/n.yml: |
      classes: [a]
      parameters: {site: north}
    nodes/m.yml: |
      classes: [shared]
      parameters: {site: south}
    nodes/k.yml: |
      classes: [shared]
      parameters: {site: north}
  step: '{replace: lab, with: prod, when: {site: north}}'
  keys: [host]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {host: prod}
    skipped: [{path: classes/shared.yml, key: host}]
  wrong:
  - name: the shared file is edited
    edit:
      classes/a.yml: |
        parameters: {host: prod}
      classes/shared.yml: |
        parameters: {host: prod}

- name: an anchor in a section that reclass does not read
  files:
    classes/a.yml: |
      anchors: [&host old.example.org]
      parameters: {host: *host}
  step: '{replace: old, with: new}'
  keys: [host]
  right:
  - name: the anchor changes
    edit:
      classes/a.yml: |
        anchors: [&host new.example.org]
        parameters: {host: *host}

- name: a reference that failed before
  files:
    classes/a.yml: |
      parameters: {x: 1}
    nodes/n.yml: |
      parameters: {url: '${old}'}
  step: '{replace: old, with: new}'
  keys: [url]
  wrong:
  - name: it fails for another key
    edit:
      nodes/n.yml: |
        parameters: {url: '${new}'}
    says: would fail

- name: braces in a class are no tag
  files:
    classes/a.yml: |
      parameters: {text: '{{ old_name }}'}
  step: '{replace: old, with: new}'
  keys: [text]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {text: '{{ new_name }}'}

- name: a part of a name in a tag of a value
  files:
    reclint.yml: |
      documents: [app.*]
    app.sls: |
      text: old {{ old_name }}
  step: '{replace: old, with: new, in: text}'
  keys: [text]
  right:
  - name: what reclint does
    edit:
      app.sls: |
        text: new {{ old_name }}
  wrong:
  - name: the variable is renamed
    edit:
      app.sls: |
        text: new {{ new_name }}

- name: a number that becomes text
  files:
    classes/a.yml: |
      parameters: {version: 1.5}
  step: '{replace: 1.5, with: 1.10}'
  keys: [version]
  right:
  - name: what reclint does
    edit:
      classes/a.yml: |
        parameters: {version: '1.10'}
  wrong:
  - name: it stays a number, and loses a digit
    edit:
      classes/a.yml: |
        parameters: {version: 1.10}

- name: a new text that holds the old one
  files:
    classes/a.yml: |
      parameters: {text: 'lab, eu.lab.org, eu.lab, lab.org'}
  step: '{replace: lab, with: eu.lab.org}'
  keys: [text]
  right:
  - name: only a whole earlier result stays
    edit:
      classes/a.yml: |
        parameters: {text: 'eu.lab.org, eu.lab.org, eu.eu.lab.org, eu.lab.org.org'}
  wrong:
  - name: the earlier result is replaced again
    edit:
      classes/a.yml: |
        parameters: {text: 'eu.lab.org, eu.eu.lab.org.org, eu.eu.lab.org, eu.lab.org.org'}

- name: references that an absent layer may define
  files:
    reclint.yml: |
      ignore-missing: ['service\.']
    classes/a.yml: |
      parameters: {port: 1}
    nodes/n.yml: |
      classes: [service.ntp, a]
      parameters: {old_set: 1, x: '${old_set}', y: '${old_open}', z: '${port}'}
  step: '{replace: old, with: new}'
  keys: [x, y]
  right:
  - name: one that was open stays open
    edit:
      nodes/n.yml: |
        classes: [service.ntp, a]
        parameters: {old_set: 1, x: '${old_set}', y: '${new_open}', z: '${port}'}
    skipped: [{path: nodes/n.yml, key: x}]
  wrong:
  - name: one that had a value becomes open
    edit:
      nodes/n.yml: |
        classes: [service.ntp, a]
        parameters: {old_set: 1, x: '${new_set}', y: '${new_open}', z: '${port}'}
    says: unless an absent layer defines it

- name: a regular expression
  files:
    classes/a.yml: '{}'
    nodes/n.yml: 'parameters: {d: org, a: db1 web2 db3.x, b: 81}'
  step: |
    {replace: '(?<role>db|8)(\d)', with: '${role}$2.x', regex: true}
  keys: [a, b]
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: 'parameters: {d: org, a: db1.x web2 db3.x, b: 81.x}'
  wrong:
  - name: an earlier result is replaced again
    edit:
      nodes/n.yml: 'parameters: {d: org, a: db1.x web2 db3.x.x, b: 81.x}'
  - name: a group is wrong
    edit:
      nodes/n.yml: 'parameters: {d: org, a: db3.x web2 db3.x, b: 81.x}'
  - name: text that does not match changes
    edit:
      nodes/n.yml: 'parameters: {d: org, a: db1.x web2.x db3.x, b: 81.x}'
  - name: a number is missed
    edit:
      nodes/n.yml: 'parameters: {d: org, a: db1.x web2 db3.x, b: 81}'

- name: a regular expression with a reference in its new text, and a part of a number
  files:
    classes/a.yml: '{}'
    nodes/n.yml: 'parameters: {d: {e: org}, a: h1, b: 512}'
  step: |
    {replace: '[h5](\d)', with: 'n$1.${d:e}', regex: true}
  keys: [a, b]
  right:
  - name: what reclint does
    edit:
      nodes/n.yml: 'parameters: {d: {e: org}, a: "n1.${d:e}", b: 512}'
  wrong:
  - name: the reference is taken for a group
    edit:
      nodes/n.yml: 'parameters: {d: {e: org}, a: n1., b: 512}'
  - name: the number changes
    edit:
      nodes/n.yml: 'parameters: {d: {e: org}, a: "n1.${d:e}", b: "n1.${d:e}2"}'

- name: a regular expression in a template
  files:
    reclint.yml: |
      documents: ['*.j2']
    t.yml.j2: |
      a: "h1 {{ h2 }}"
  step: |
    {replace: 'h(\d)', with: n$1, regex: true}
  keys: [a, '']
  right:
  - name: only the text changes
    edit:
      t.yml.j2: |
        a: "n1 {{ h2 }}"
  wrong:
  - name: the tag changes too
    edit:
      t.yml.j2: |
        a: "n1 {{ n2 }}"
