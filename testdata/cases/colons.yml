# A key that has a colon in its name.
- name: get prints a key with a colon so that it can be pasted
  files: &images
    classes/web.yml: |
      parameters:
        images:
          'shop:v1': {size: 3}
        apt:
          'Acquire::Retries': 3
    nodes/n.yml: 'classes: [web]'
  args: [get, 'images:*:size']
  says: ['images:["shop:v1"]:size']
  then: |
    for command in get uses 'explain n'; do reclint $command "$(grep '^images' $OUT)" | grep -q 3 || exit 1; done

- name: get takes the backslash that explain takes
  files: *images
  args: [get, 'images:shop\:v1:size']
  says: ["images:[\"shop:v1\"]:size\n  3"]

- name: explain takes a backslash, and prints the quoted name
  files: *images
  args: [explain, n, 'apt:Acquire\:\:Retries']
  says: ['`apt:["Acquire::Retries"]` of node `n` is 3']

- name: get suggests the quotes
  files: *images
  args: [get, 'images:shop:v1']
  exit: 1
  says: ['did you mean `images:["shop:v1"]`?']

- name: uses suggests the quotes for a text that is no key
  files: *images
  args: [uses, 'apt:Acquire::Retries']
  exit: 2
  says: ['did you mean `apt:["Acquire::Retries"]`?']

- name: mv moves a key with a colon
  files: *images
  args: [mv, 'images:["shop:v1"]', 'images:["shop:v2"]']
  after:
    classes/web.yml: |
      parameters:
        images:
          'shop:v2': {size: 3}
        apt:
          'Acquire::Retries': 3

- name: a rule names a key with a colon, also through a wildcard
  files: *images
  rule:
  - {set: 'apt:["Acquire::Retries"]', value: 5}
  - {set: 'images:*:size', value: 4, when: {'images:$1:size': 3}}
  args: [migrate]
  after:
    classes/web.yml: |
      parameters:
        images:
          'shop:v1': {size: 4}
        apt:
          'Acquire::Retries': 5

- name: a backslash before a colon still ends a name in a rule
  files:
    classes/a.yml: |
      parameters:
        dir\: {mode: 1}
    nodes/n.yml: 'classes: [a]'
  rule: [{set: 'dir\:mode', value: 2}]
  args: [migrate]
  after:
    classes/a.yml: |
      parameters:
        dir\: {mode: 2}

- name: a key that references read cannot move to a name with a colon
  files:
    classes/a.yml: |
      parameters:
        old: 1
        copy: ${old}
  args: [mv, old, '["a:b"]']
  exit: 1

- name: diff prints and takes a key with a colon
  files: *images
  setup: git init -q . && git add -A && git commit -qm start && sed -i 's/3/4/' classes/web.yml
  args: [diff, --key, 'apt:["Acquire::Retries"]', --format, json]
  says: ['"key": "apt:[\"Acquire::Retries\"]"']
  never_says: [images]
