# These cases use the parts of the case format that the others do not, so that those keep working.
- name: values in a rule keep their YAML 1.1 types
  args: [migrate]
  rule:
  - add: m
    paths: classes/a.yml
    value:
      flag: yes
      word: 'yes'
      mode: 0644
      digits: "0644"
      minutes: 1:30
      version: '1.10'
      large: 1.0e+20
      no-number: 1e3
      lines: "a\nb\n"
      list: [{a: ~}, []]
  files: &model
    classes/a.yml: |
      parameters:
        k: 1
    nodes/n.yml: |
      classes: [a]
  after: any
  gets:
    n:
      m:flag: true
      m:word: 'yes'
      m:mode: 420
      m:digits: '0644'
      m:minutes: 90
      m:version: '1.10'
      m:large: 100000000000000000000.0
      m:no-number: '1e3'
      m:lines: |
        a
        b
      m:list: [{a: null}, []]
      m:other: <unset>

- &typing
  name: a setup, a folder, a number as an argument, findings and a script
  files:
    <<: *model
    classes/a.yml: |
      parameters:
        mode: 0644
  setup: mkdir model; mv classes nodes model; cp model/classes/{a,b}.yml
  cwd: model
  args: [check, --jobs, 1]
  findings: [yaml-typing classes/b.yml, 'yaml-typing classes/a.yml:2']
  then: grep -q 420 "$OUT" && reclint -C model render n

- <<: *typing
  name: a case takes fields from another, and allows several exits
  args: [check, --deny-warnings]
  exit: [1, 2]
