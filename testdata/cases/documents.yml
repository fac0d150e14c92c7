- name: a key in each arm moves within its arm
  args: [migrate, --documents, '*.sls']
  rule:
  - {move: 'a:k', to: 'a:m:j'}
  files:
    p.sls: |
      a:
        z: 1
      {% if x %}
        k: 1
      {% else %}
        k: 2
      {% endif %}
  after:
    p.sls: |
      a:
        z: 1
      {% if x %}
        m:
          j: 1
      {% else %}
        m:
          j: 2
      {% endif %}

- name: a new key goes outside the branches, once
  args: [migrate, --documents, '*.sls']
  rule:
  - {add: 'a:m', value: 2}
  files:
    p.sls: |
      a:
      {% if x %}
        k: 1
      {% endif %}
        z: 1
  after:
    p.sls: |
      a:
        m: 2
      {% if x %}
        k: 1
      {% endif %}
        z: 1

- name: Go tags, spread in each arm
  args: [migrate, --rule, k8s-network-enabled, --documents, '*.sls']
  files:
    p.sls: |
      kubernetes:
        pool:
          network:
            {{- if .Values.calico }}
            engine: calico
            {{- else }}
            engine: flannel
            {{- end }}
  after:
    p.sls: |
      kubernetes:
        pool:
          network:
            {{- if .Values.calico }}
            calico:
              enabled: true
            {{- else }}
            flannel:
              enabled: true
            {{- end }}

- name: a variable with "else" in its name is no branch
  args: [migrate, --documents, '*.sls']
  rule: &map-engine
  - {move: 'a:engine', to: 'a:driver', map: {calico: felix}}
  files:
    p.sls: |
      a:
        engine: "{{ elsewhere }}"
  after:
    p.sls: |
      a:
        driver: "{{ elsewhere }}"

- name: a value to map inside a Go branch with no else
  args: [migrate, --documents, '*.sls']
  rule: *map-engine
  files:
    p.sls: |
      a:
        engine: "{{ if .Values.x }}calico{{ end }}"
  exit: 1
  says:
  - differs between the branches

- name: a value to map inside a conditional expression
  args: [migrate, --documents, '*.sls']
  rule: *map-engine
  files:
    p.sls: |
      a:
        engine: "{{ 'calico' if x else 'flannel' }}"
  exit: 1
  says:
  - differs between the branches

- name: a path that depends on the branch
  args: [migrate, --documents, '*.sls']
  files:
    p.sls: |
      kubernetes:
      {% if m %}
        master:
      {% else %}
        pool:
      {% endif %}
          network:
            engine: calico
  exit: 1
  says:
  - p.sls:8
  - depends on the branch

- name: a tag in the path, and a macro
  args: [migrate, --documents, '*.sls']
  files:
    p.sls: |
      {% macro net() %}
      engine: calico
      {% endmacro %}
      kubernetes:
        {{ role }}:
          network:
            engine: calico
  exit: 1
  says:
  - p.sls:2
  - p.sls:7

- name: a tag with a fixed indent stays at its depth
  args: [mv, 'a:l', 'a:n:l', --documents, '*.sls']
  files:
    p.sls: |
      a:
        l: {{- toYaml .Values.l | nindent 4 }}
  exit: 1
  says:
  - fixed amount

- name: files of no known kind are left alone
  args: [migrate, --documents, '*']
  files:
    p.sls: |
      #!py
      def run():
          return {}
    notes.txt: |
      Some prose.
    x.json: |
      {"a": 1,}
  exit: 1
  says:
  - a program for `py`
  - this is text
  - not valid JSON

- name: only syntax and duplicate keys are linted
  args: [check, --format, concise, --documents, '*.sls']
  files:
    p.sls: |
      mode: 0644
      x: ${open
      x: 2
  exit: 1
  says:
  - 'p.sls:3:1: error[duplicate-key]'
  never_says:
  - typing
  - structure
  - section

- name: JSON keeps its tabs and commas
  args: [migrate, --documents, '*.json']
  rule:
  - {remove: 'a:{y,z}'}
  - {add: 'b:k', value: '1'}
  files:
    m.json: "{\n\t\"a\": {\n\t\t\"x\": \"\\ud83d\\ude00\",\n\t\t\"y\": 2,\n\t\t\"z\": 3\n\t},\n\t\"b\"\
      : {}\n}\n"
  after:
    m.json: "{\n\t\"a\": {\n\t\t\"x\": \"\\ud83d\\ude00\"\n\t},\n\t\"b\": {\n\t\t\"k\": \"1\"\n\t}\n\
      }\n"
