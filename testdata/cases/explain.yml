# What `explain` says of a view that reclass fails on.
- name: a key that the fault leaves alone has its value, with a notice
  files: &failing
    classes/a.yml: |
      parameters:
        port: 80
        bind: ${adress}
        url: http://${bind}
        web: {bind: '${bind}'}
    nodes/n.yml: |
      classes: [a]
  args: [explain, n, port]
  says: ['`port` of node `n` is 80', reclass fails on this view]

- name: a key that reads a failing key has no value
  files: *failing
  args: [explain, n, url]
  exit: 1
  says: ['`url` has no value']
  never_says: [in force]

- name: a map that holds a failing key has no value
  files: *failing
  args: [explain, n, web]
  exit: 1
  says: ['`web` has no value']

- name: no key has a value where a class is missing
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      classes: [lost]
      parameters: {port: 80}
  args: [explain, n, port]
  exit: 1
  says: ['`port` has no value', lost]
