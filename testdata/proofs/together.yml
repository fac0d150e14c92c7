# Edits of several steps at once that the proof must accept or refuse.
# src/change/prove/tests.rs describes the fields.

- name: two moves
  files:
    classes/a.yml: |
      parameters: {a: 1, b: 2, c: 3, r: '${a}-${b}'}
  steps:
  - "{move: a, to: x}"
  - "{move: b, to: z}"
  keys: [a, b, c]
  right:
  - name: one string follows both
    edit:
      classes/a.yml: |
        parameters: {x: 1, z: 2, c: 3, r: '${x}-${z}'}
  wrong:
  - name: the values change places
    edit:
      classes/a.yml: |
        parameters: {x: 2, z: 1, c: 3, r: '${z}-${x}'}
  - name: the second step is left out
    edit:
      classes/a.yml: |
        parameters: {x: 1, b: 2, c: 3, r: '${x}-${b}'}
    says: 'applies to `b`'
  - name: the first step is left out
    edit:
      classes/a.yml: |
        parameters: {a: 1, z: 2, c: 3, r: '${a}-${z}'}
    says: 'applies to `a`'
  - name: the second key stays too
    edit:
      classes/a.yml: |
        parameters: {x: 1, b: 2, z: 2, c: 3, r: '${x}-${z}'}
    says: 'would still set `b`'
  - name: one reference becomes its value
    edit:
      classes/a.yml: |
        parameters: {x: 1, z: 2, c: 3, r: '${x}-2'}
  - name: another key changes
    edit:
      classes/a.yml: |
        parameters: {x: 1, z: 2, c: 4, r: '${x}-${z}'}
    says: '`c` is not a key of these steps'

- name: comments
  files:
    classes/a.yml: |
      parameters:
        a: 1  # of a
        b: 2  # of b
  steps:
  - "{move: a, to: x}"
  - "{move: b, to: z}"
  keys: [a, b]
  right:
  - name: each stays with its key
    edit:
      classes/a.yml: |
        parameters:
          x: 1  # of a
          z: 2  # of b
  wrong:
  - name: they change places
    edit:
      classes/a.yml: |
        parameters:
          x: 1  # of b
          z: 2  # of a
    says: 'end up at another key'
  - name: that of the second is lost
    edit:
      classes/a.yml: |
        parameters:
          x: 1  # of a
          z: 2
    says: 'be lost'

- name: two sets
  files:
    classes/a.yml: |
      parameters: {a: 1, b: 2, c: 3}
  steps:
  - "{set: a, value: 7}"
  - "{set: b, value: 8}"
  keys: [a, b, c]
  right:
  - name: each key has its value
    edit:
      classes/a.yml: |
        parameters: {a: 7, b: 8, c: 3}
  wrong:
  - name: both have that of the first
    edit:
      classes/a.yml: |
        parameters: {a: 7, b: 7, c: 3}
    says: 'instead of `8`'
  - name: another key goes
    edit:
      classes/a.yml: |
        parameters: {a: 7, b: 8}

- name: two adds
  files:
    classes/a.yml: |
      parameters: {c: 3}
  steps:
  - "{add: a, value: 1}"
  - "{add: b, value: 2}"
  keys: [a, b, c]
  right:
  - name: both are added
    edit:
      classes/a.yml: |
        parameters: {b: 2, a: 1, c: 3}
  wrong:
  - name: one is missing
    edit:
      classes/a.yml: |
        parameters: {a: 1, c: 3}
    says: 'applies to `b`'
  - name: one has the value of the other
    edit:
      classes/a.yml: |
        parameters: {b: 1, a: 1, c: 3}

- name: two puts
  files:
    classes/a.yml: |
      parameters: {a: 1, b: [x], c: 3}
  steps:
  - "{put: a, value: 7}"
  - "{put: b, value: [z]}"
  keys: [a, b]
  wrong:
  - name: the old item stays
    edit:
      classes/a.yml: |
        parameters: {a: 7, b: [x, z], c: 3}

- name: two removals, of which one has its own scope
  files:
    classes/a.yml: |
      parameters: {a: 1, b: 2, c: 3}
  steps:
  - "{remove: a}"
  - "{remove: b, paths: nodes}"
  keys: [a, b]
  right:
  - name: only the first applies here
    edit:
      classes/a.yml: |
        parameters: {b: 2, c: 3}
  wrong:
  - name: the second takes the scope of the first
    edit:
      classes/a.yml: |
        parameters: {c: 3}
    says: 'may not edit this file'

- name: a step of another kind has its own proof
  files:
    classes/a.yml: |
      parameters: {a: 1, b: 2}
  steps:
  - "{set: a, value: 7}"
  - "{remove: b}"
  keys: [a, b]
  right:
  - name: it is not made yet
    edit:
      classes/a.yml: |
        parameters: {a: 7, b: 2}
  wrong:
  - name: it is made too
    edit:
      classes/a.yml: |
        parameters: {a: 7}

- name: one step takes up the key of another
  files:
    classes/a.yml: |
      parameters: {a: 1}
  steps:
  - "{move: a, to: b}"
  - "{move: b, to: c}"
  keys: [a, b]
  wrong:
  - name: each is applied to the old model
    edit:
      classes/a.yml: |
        parameters: {b: 1}
    says: 'the steps depend on each other'

- name: a condition asks about the key of another step
  files:
    classes/a.yml: |
      parameters: {a: 1, b: 2}
  steps:
  - "{set: a, value: 7}"
  - "{set: b, value: 8, when: {a: 1}}"
  keys: [a, b]
  wrong:
  - name: it is judged in the old model
    edit:
      classes/a.yml: |
        parameters: {a: 7, b: 8}
    says: 'the steps depend on each other'

- name: it does so through a reference
  files:
    classes/a.yml: |
      parameters: {a: 1, b: 2, r: '${a}'}
  steps:
  - "{set: a, value: 7}"
  - "{set: b, value: 8, when: {r: 1}}"
  keys: [a, b]
  wrong:
  - name: it is judged in the old model
    edit:
      classes/a.yml: |
        parameters: {a: 7, b: 8, r: '${a}'}
    says: relies on `r`

- name: two keys that each go last
  files:
    classes/a.yml: |
      parameters: {c: 3}
  steps:
  - "{add: a, value: 1, at: last}"
  - "{add: b, value: 2, at: last}"
  keys: [a, b]
  right:
  - name: the later follows the earlier
    edit:
      classes/a.yml: |
        parameters: {c: 3, a: 1, b: 2}
  wrong:
  - name: the earlier is last
    edit:
      classes/a.yml: |
        parameters: {c: 3, b: 2, a: 1}
    says: '`b` would not stand where the step says'

- name: two keys that each go after a third
  files:
    classes/a.yml: |
      parameters: {c: 3, d: 4}
  steps:
  - "{add: a, value: 1, after: c}"
  - "{add: b, value: 2, after: c}"
  keys: [a, b]
  right:
  - name: the later comes between
    edit:
      classes/a.yml: |
        parameters: {c: 3, b: 2, a: 1, d: 4}
  wrong:
  - name: the earlier stays between
    edit:
      classes/a.yml: |
        parameters: {c: 3, a: 1, b: 2, d: 4}
    says: '`b` would not stand where the step says'

- name: two replacements
  files:
    classes/a.yml: |
      parameters: {a: [old], b: '${old}', old: 1}
  steps:
  - "{replace: old, with: one, in: a}"
  - "{replace: old, with: two, in: b}"
  keys: ['a:0', b]
  wrong:
  - name: the second leaves a reference open
    edit:
      classes/a.yml: |
        parameters: {a: [one], b: '${two}', old: 1}
    says: would fail
  - name: the second is left out
    edit:
      classes/a.yml: |
        parameters: {a: [one], b: '${old}', old: 1}
    says: applies to `b`

- name: two new includes
  files:
    nodes/n.yml: 'classes: [a, b, c]'
    classes/a.yml: ''
    classes/b.yml: ''
    classes/c.yml: ''
    classes/x.yml: ''
    classes/z.yml: ''
  steps:
  - "{add-include: x, after: c}"
  - "{add-include: z, after: a}"
  keys: [classes]
  right:
  - name: each follows its anchor
    edit: {nodes/n.yml: 'classes: [a, z, b, c, x]'}
  wrong:
  - name: they change places
    edit: {nodes/n.yml: 'classes: [a, x, b, c, z]'}
  - name: one is a place too late
    edit: {nodes/n.yml: 'classes: [a, b, z, c, x]'}
  - name: the second step is left out
    edit: {nodes/n.yml: 'classes: [a, b, c, x]'}
    says: applies to `classes`
  - name: the first step is left out
    edit: {nodes/n.yml: 'classes: [a, z, b, c]'}
    says: applies to `classes`

- name: two removed includes, of which one has an inline ignore
  files:
    nodes/n.yml: "classes:\n- a\n- b  # reclint: ignore[own]\n- c\n"
    classes/a.yml: ''
    classes/b.yml: ''
    classes/c.yml: ''
  steps:
  - "{remove-include: a}"
  - "{remove-include: b}"
  keys: [classes]
  right:
  - name: that one stays
    edit: {nodes/n.yml: "classes:\n- b  # reclint: ignore[own]\n- c\n"}
  wrong:
  - name: both go
    edit: {nodes/n.yml: "classes:\n- c\n"}
    says: an inline ignore

- name: a chain of replaced includes
  files:
    nodes/n.yml: 'classes: [a]'
    classes/a.yml: ''
    classes/b.yml: ''
    classes/c.yml: ''
  steps:
  - "{replace-include: a, with: b}"
  - "{replace-include: b, with: c}"
  keys: [classes]
  wrong:
  - name: the second step misses what the first has made
    edit: {nodes/n.yml: 'classes: [b]'}
    says: depend on each other

- name: two moved classes
  files:
    nodes/n.yml: 'classes: [a, b]'
    classes/a.yml: 'parameters: {k: 1}'
    classes/b.yml: 'parameters: {k: 2}'
  steps:
  - "{move-class: a, to: x}"
  - "{move-class: b, to: z}"
  keys: ['']
  right:
  - name: the includes follow
    edit:
      nodes/n.yml: 'classes: [x, z]'
      classes/a.yml: {to: classes/x.yml}
      classes/b.yml: {to: classes/z.yml}
  wrong:
  - name: each gets the other's name
    edit:
      nodes/n.yml: 'classes: [z, x]'
      classes/a.yml: {to: classes/z.yml}
      classes/b.yml: {to: classes/x.yml}
    says: '`a` would become `z`'
  - name: the second step is left out
    edit:
      nodes/n.yml: 'classes: [x, b]'
      classes/a.yml: {to: classes/x.yml}
    says: applies to classes/b.yml

- name: two texts
  files:
    classes/a.yml: 'parameters: {a: one, b: two}'
  steps:
  - "{replace: one, with: uno}"
  - "{replace: two, with: due}"
  keys: [a, b]
  right:
  - name: each is replaced
    edit: {classes/a.yml: 'parameters: {a: uno, b: due}'}
  wrong:
  - name: they change places
    edit: {classes/a.yml: 'parameters: {a: due, b: uno}'}
  - name: the second step is left out
    edit: {classes/a.yml: 'parameters: {a: uno, b: two}'}
    says: applies to `b`

- name: a text that the first step makes
  files:
    classes/a.yml: 'parameters: {a: one, b: two}'
  steps:
  - "{replace: one, with: two-1}"
  - "{replace: two, with: due}"
  keys: [a, b]
  wrong:
  - name: the second step misses it
    edit: {classes/a.yml: 'parameters: {a: two-1, b: due}'}
    says: depend on each other

- name: two items for one list
  files:
    classes/a.yml: 'parameters: {l: [old]}'
    nodes/n.yml: '{classes: [a], parameters: {l: [own]}}'
  steps:
  - "{append: l, value: one}"
  - "{append: l, value: two}"
  keys: [l]
  right:
  - name: both go into the class
    edit: {classes/a.yml: 'parameters: {l: [old, one, two]}'}
  wrong:
  - name: they change places
    edit: {classes/a.yml: 'parameters: {l: [old, two, one]}'}
  - name: the second step is left out
    edit: {classes/a.yml: 'parameters: {l: [old, one]}'}
    says: applies to `l`
  - name: the node gets one twice
    edit:
      classes/a.yml: 'parameters: {l: [old, one, two]}'
      nodes/n.yml: '{classes: [a], parameters: {l: [own, two]}}'
    says: have one twice
  - name: an old item goes
    edit: {classes/a.yml: 'parameters: {l: [one, two]}'}
    says: the other items

- name: one item in two spellings
  files:
    classes/a.yml: 'parameters: {l: [old]}'
  steps:
  - "{append: l, value: 80}"
  - "{append: l, value: '80'}"
  keys: [l]
  wrong:
  - name: the second step does not see the first
    edit: {classes/a.yml: "parameters: {l: [old, 80, '80']}"}
    says: depend on each other

- name: a map and a reference for one list
  files:
    classes/a.yml: "parameters: {l: [old, '${r}'], r: text, s: more}"
    nodes/n.yml: '{classes: [a], parameters: {l: [own]}}'
  steps:
  - "{append: l, value: {name: one, port: 80}}"
  - "{append: l, value: '${s}'}"
  keys: [l]
  right:
  - name: both go into the class
    edit: {classes/a.yml: "parameters: {l: [old, '${r}', {name: one, port: 80}, '${s}'], r: text, s: more}"}
  wrong:
  - name: the reference becomes its value
    edit: {classes/a.yml: "parameters: {l: [old, '${r}', {name: one, port: 80}, more], r: text, s: more}"}
    says: a wrong item
  - name: the map lacks a key
    edit: {classes/a.yml: "parameters: {l: [old, '${r}', {name: one}, '${s}'], r: text, s: more}"}
    says: a wrong item
  - name: the node gets the map twice
    edit:
      classes/a.yml: "parameters: {l: [old, '${r}', {name: one, port: 80}, '${s}'], r: text, s: more}"
      nodes/n.yml: '{classes: [a], parameters: {l: [own, {port: 80, name: one}]}}'
    says: have one twice

- name: an item that a reference of another step brings
  files:
    classes/a.yml: 'parameters: {l: [old], r: one}'
  steps:
  - "{append: l, value: '${r}'}"
  - "{append: l, value: one}"
  keys: [l]
  wrong:
  - name: the second step does not see it
    edit: {classes/a.yml: "parameters: {l: [old, '${r}', one], r: one}"}
    says: resolves to the item of another step

- name: an item that a reference of no step brings
  files:
    classes/a.yml: "parameters: {l: ['${r}'], r: one}"
  steps:
  - "{append: l, value: {name: two}}"
  - "{append: l, value: one}"
  keys: [l]
  right:
  - name: only the map is new
    edit: {classes/a.yml: "parameters: {l: ['${r}', {name: two}], r: one}"}
  wrong:
  - name: the other is written too
    edit: {classes/a.yml: "parameters: {l: ['${r}', {name: two}, one], r: one}"}
    says: have one twice

- name: a map and a reference out of one list
  files:
    classes/a.yml: "parameters: {l: [{name: one}, {name: two}, '${r}', '${s}'], r: text, s: text}"
  steps:
  - "{remove: l, item: {name: one}}"
  - "{remove: l, item: '${r}'}"
  keys: [l]
  right:
  - name: both go
    edit: {classes/a.yml: "parameters: {l: [{name: two}, '${s}'], r: text, s: text}"}
  wrong:
  - name: another map goes
    edit: {classes/a.yml: "parameters: {l: [{name: one}, '${s}'], r: text, s: text}"}
    says: a wrong item
  - name: another reference with the same value goes
    edit: {classes/a.yml: "parameters: {l: [{name: two}, '${r}'], r: text, s: text}"}
    says: the other items

- name: two maps for a list that a layer gives by a reference
  files:
    classes/a.yml: "parameters: {l: '${shared}', shared: [old]}"
    nodes/n.yml: '{classes: [a], parameters: {l: [own]}}'
  steps:
  - "{append: l, value: {name: one}}"
  - "{append: l, value: {name: two}}"
  keys: [l]
  wrong:
  - name: the items cannot be told from the resolved ones
    edit: {nodes/n.yml: '{classes: [a], parameters: {l: [own, {name: one}, {name: two}]}}'}
    says: has other items than those that are written

- name: a broken reference leaves a list, and comes back
  files:
    classes/a.yml: '{}'
    nodes/n.yml: "parameters: {l: ['${gone}', old]}"
  steps:
  - "{remove: l, item: '${gone}'}"
  - "{append: l, value: '${gone}x'}"
  keys: [l]
  wrong:
  - name: the old fault excuses the new one
    edit: {nodes/n.yml: "parameters: {l: [old, '${gone}x']}"}
    says: may have a faulty item

- name: a reference that a text reads too early leaves a list, and another comes
  files:
    classes/a.yml: '{}'
    nodes/n.yml: "parameters: {p: a, q: b, r: 'a${l}', l: ['${p}', old]}"
  steps:
  - "{remove: l, item: '${p}'}"
  - "{append: l, value: '${q}'}"
  keys: [l]
  wrong:
  - name: the old fault excuses the new one
    edit: {nodes/n.yml: "parameters: {p: a, q: b, r: 'a${l}', l: [old, '${q}']}"}
    says: may have a faulty item

- name: an item reads its own list by position
  files:
    classes/a.yml: 'parameters: {l: [{x: a}]}'
  steps:
  - "{append: l, value: '${l:0:x}'}"
  - "{append: l, value: {x: b}, at: first}"
  keys: [l]
  wrong:
  - name: the second step changes what it reads
    edit: {classes/a.yml: "parameters: {l: [{x: b}, {x: a}, '${l:0:x}']}"}
    says: relies on `l`

- name: a broken reference leaves one key, and comes back at another
  files:
    classes/a.yml: '{}'
    nodes/n.yml: "parameters: {a: '${gone}', b: 1}"
  steps:
  - "{set: a, value: 1}"
  - "{set: b, value: '${gone}'}"
  keys: [a, b]
  wrong:
  - name: the old fault excuses the new one
    edit: {nodes/n.yml: "parameters: {a: 1, b: '${gone}'}"}
    says: another step may mend

- name: a condition asks about the class of another step
  files:
    nodes/n.yml: 'classes: [a, b]'
    classes/a.yml: 'classes: [inner]'
    classes/b.yml: ''
    classes/inner.yml: ''
    classes/x.yml: ''
  steps:
  - "{remove-include: a}"
  - "{add-include: x, after: b, when: {'@classes': 'in*'}}"
  keys: [classes]
  wrong:
  - name: it is judged in the old model
    edit: {nodes/n.yml: 'classes: [b, x]'}
    says: relies on `inner`

- name: a condition asks about the application of another step
  files:
    classes/a.yml: '{}'
    nodes/n.yml: 'applications: [old, own]'
  steps:
  - "{remove: '@applications', item: old}"
  - "{append: '@applications', value: new, when: {'@applications': old}}"
  keys: ["@applications"]
  wrong:
  - name: it is judged in the old model
    edit: {nodes/n.yml: 'applications: [own, new]'}
    says: relies on `old`

- name: two items out of one list
  files:
    classes/a.yml: "parameters:\n  l:\n  - one\n  - stays  # why\n  - two\n  - last\n"
  steps:
  - "{remove: l, item: one}"
  - "{remove: l, item: two}"
  keys: [l]
  right:
  - name: both go
    edit: {classes/a.yml: "parameters:\n  l:\n  - stays  # why\n  - last\n"}
  wrong:
  - name: the second goes by its old position
    edit: {classes/a.yml: "parameters:\n  l:\n  - stays  # why\n  - two\n"}
  - name: the second step is left out
    edit: {classes/a.yml: "parameters:\n  l:\n  - stays  # why\n  - two\n  - last\n"}
    says: applies to `l`
  - name: a comment moves to another item
    edit: {classes/a.yml: "parameters:\n  l:\n  - stays\n  - last  # why\n"}
    says: the comment

- name: two new applications
  files:
    classes/a.yml: '{}'
    nodes/m.yml: 'applications: [own]'
    nodes/n.yml: 'applications: [own]'
  steps:
  - "{append: '@applications', value: one}"
  - "{append: '@applications', value: two}"
  keys: ["@applications"]
  right:
  - name: each node gets both
    edit: {nodes/m.yml: 'applications: [own, one, two]', nodes/n.yml: 'applications: [own, one, two]'}
  wrong:
  - name: a node lacks the second
    edit: {nodes/m.yml: 'applications: [own, one, two]', nodes/n.yml: 'applications: [own, one]'}
    says: applies to
  - name: a node lacks both
    edit: {nodes/m.yml: 'applications: [own, one, two]'}
    says: applies to

- name: two new applications with other paths
  files:
    classes/a.yml: '{}'
    nodes/m.yml: 'applications: [own]'
    nodes/n.yml: 'applications: [own]'
  steps:
  - "{append: '@applications', value: one, paths: nodes/m.yml}"
  - "{append: '@applications', value: two}"
  keys: ["@applications"]
  right:
  - name: only the second goes to both
    edit: {nodes/m.yml: 'applications: [own, one, two]', nodes/n.yml: 'applications: [own, two]'}
  wrong:
  - name: the second goes only where the first does
    edit: {nodes/m.yml: 'applications: [own, one, two]'}
    says: applies to

- name: two new applications with other exceptions
  files:
    classes/a.yml: '{}'
    nodes/m.yml: 'applications: [own]'
    nodes/n.yml: 'applications: [own]'
  steps:
  - "{append: '@applications', value: one, except: nodes/n.yml}"
  - "{append: '@applications', value: two}"
  keys: ["@applications"]
  wrong:
  - name: the second goes only where the first does
    edit: {nodes/m.yml: 'applications: [own, one, two]'}
    says: applies to

- name: a new application after one that a node has, or has taken out
  files:
    classes/a.yml: '{}'
    nodes/m.yml: 'applications: [own]'
    nodes/n.yml: 'applications: [one, ~two]'
  steps:
  - "{append: '@applications', value: one}"
  - "{append: '@applications', value: two}"
  - "{append: '@applications', value: three}"
  keys: ["@applications"]
  right:
  - name: only the new one goes to both
    edit: {nodes/m.yml: 'applications: [own, one, two, three]', nodes/n.yml: 'applications: [one, ~two, three]'}
  wrong:
  - name: the new one goes only where the others do
    edit: {nodes/m.yml: 'applications: [own, one, two, three]'}
    says: applies to

- name: two applications out of a node
  files:
    classes/a.yml: 'applications: [two, other]'
    nodes/n.yml: '{classes: [a], applications: [one, own]}'
  steps:
  - "{remove: '@applications', item: one, paths: nodes}"
  - "{remove: '@applications', item: two, paths: nodes}"
  keys: ["@applications"]
  right:
  - name: the inherited one gets a `~`
    edit: {nodes/n.yml: '{classes: [a], applications: [own, ~two]}'}
  wrong:
  - name: another one gets a `~`
    edit: {nodes/n.yml: '{classes: [a], applications: [own, ~two, ~other]}'}
    says: wrong for `other`
  - name: the second step is left out
    edit: {nodes/n.yml: '{classes: [a], applications: [own]}'}
    says: applies to

- name: an application that has its `~` already
  files:
    classes/a.yml: 'applications: [one, two]'
    nodes/n.yml: '{classes: [a], applications: [~two]}'
  steps:
  - "{remove: '@applications', item: one, paths: nodes}"
  - "{remove: '@applications', item: two, paths: nodes}"
  keys: ["@applications"]
  wrong:
  - name: it gets a second one
    edit: {nodes/n.yml: '{classes: [a], applications: [~two, ~one, ~two]}'}
    says: is there already

- name: includes that share an end or an anchor
  files:
    nodes/n.yml: 'classes: [a]'
    classes/a.yml: ''
    classes/w.yml: ''
    classes/x.yml: ''
    classes/z.yml: ''
  steps:
  - "{add-include: w, at: last}"
  - "{add-include: x, after: a}"
  - "{add-include: z, after: a}"
  keys: [classes]
  right:
  - name: the latest is next to the anchor
    edit: {nodes/n.yml: 'classes: [a, z, x, w]'}
  wrong:
  - name: they stand in the order of the steps
    edit: {nodes/n.yml: 'classes: [a, w, x, z]'}
    says: instead of
  - name: the step for the end is left out
    edit: {nodes/n.yml: 'classes: [a, z, x]'}
    says: applies to `classes`

- name: an anchor that an earlier step removes
  files:
    nodes/n.yml: 'classes: [a, b]'
    classes/a.yml: ''
    classes/b.yml: ''
    classes/x.yml: ''
  steps:
  - "{remove-include: a}"
  - "{add-include: x, after: a}"
  keys: [classes]
  wrong:
  - name: the second step still finds it
    edit: {nodes/n.yml: 'classes: [x, b]'}
    says: depend on each other

- name: items that come first, and one that goes
  files:
    classes/a.yml: 'parameters: {l: [old, gone, last]}'
  steps:
  - "{append: l, value: one, at: first}"
  - "{remove: l, item: gone}"
  - "{append: l, value: two, at: first}"
  keys: [l]
  right:
  - name: the latest is first
    edit: {classes/a.yml: 'parameters: {l: [two, one, old, last]}'}
  wrong:
  - name: they stand in the order of the steps
    edit: {classes/a.yml: 'parameters: {l: [one, two, old, last]}'}
    says: instead of
  - name: the removal goes by its old position
    edit: {classes/a.yml: 'parameters: {l: [two, old, gone, last]}'}
    says: instead of

- name: a neighbour that an earlier step adds
  files:
    classes/a.yml: 'parameters: {l: [old]}'
  steps:
  - "{append: l, value: one, at: first}"
  - "{append: l, value: two, after: one}"
  keys: [l]
  wrong:
  - name: the second step does not see it
    edit: {classes/a.yml: 'parameters: {l: [one, old, two]}'}
    says: depend on each other

- name: items for two lists
  files:
    classes/a.yml: 'parameters: {k: [old], l: [old]}'
  steps:
  - "{append: k, value: one}"
  - "{append: l, value: two}"
  keys: [k, l]
  right:
  - name: each gets its own
    edit: {classes/a.yml: 'parameters: {k: [old, one], l: [old, two]}'}
  wrong:
  - name: they change lists
    edit: {classes/a.yml: 'parameters: {k: [old, two], l: [old, one]}'}
    says: a wrong item

- name: a text that a condition asks about
  files:
    classes/a.yml: 'parameters: {a: one, b: two}'
  steps:
  - "{replace: one, with: uno}"
  - "{replace: two, with: due, when: {a: one}}"
  keys: [a, b]
  wrong:
  - name: the second step sees the old text
    edit: {classes/a.yml: 'parameters: {a: uno, b: due}'}
    says: relies on `a`

- name: a new last include, and both old ends change
  files:
    nodes/n.yml: 'classes: [a, b, c]'
    classes/a.yml: ''
    classes/b.yml: ''
    classes/c.yml: ''
    classes/x.yml: ''
    classes/z.yml: ''
  steps:
  - "{add-include: x, at: last}"
  - "{remove-include: a}"
  - "{replace-include: c, with: z}"
  keys: [classes]
  right:
  - name: all three are made
    edit: {nodes/n.yml: 'classes: [b, z, x]'}
  wrong:
  - name: the first include stays
    edit: {nodes/n.yml: 'classes: [a, b, z, x]'}
    says: applies to `classes`
  - name: the last include stays
    edit: {nodes/n.yml: 'classes: [b, c, x]'}
    says: applies to `classes`

- name: items on both sides of one gap
  files:
    classes/a.yml: 'parameters: {l: [left, right]}'
  steps:
  - "{append: l, value: one, before: right}"
  - "{append: l, value: two, after: left}"
  keys: [l]
  right:
  - name: each is next to its neighbour
    edit: {classes/a.yml: 'parameters: {l: [left, two, one, right]}'}
  wrong:
  - name: they stand in the order of the steps
    edit: {classes/a.yml: 'parameters: {l: [left, one, two, right]}'}
    says: instead of

- name: one application comes, and one goes
  files:
    classes/a.yml: '{}'
    nodes/n.yml: 'applications: [old, own]'
  steps:
  - "{append: '@applications', value: new}"
  - "{remove: '@applications', item: old}"
  keys: ["@applications"]
  right:
  - name: both are made
    edit: {nodes/n.yml: 'applications: [own, new]'}
  wrong:
  - name: another one goes
    edit: {nodes/n.yml: 'applications: [old, new]'}
    says: wrong for `own`

- name: a list that the condition of another stage asks about
  files:
    classes/a.yml: 'parameters: {b: 1, l: [old]}'
  steps:
  - "{append: l, value: one}"
  others:
  - "{set: b, value: 2, when: {l: one}}"
  keys: [l]
  wrong:
  - name: the list changes
    edit: {classes/a.yml: 'parameters: {b: 1, l: [old, one]}'}
    says: relies on `l`

- name: a key that a step of another stage is about
  files:
    classes/a.yml: 'parameters: {l: [old]}'
  steps:
  - "{set: l, value: [new]}"
  others:
  - "{append: l, value: one}"
  keys: [l]
  wrong:
  - name: the list changes
    edit: {classes/a.yml: 'parameters: {l: [new]}'}
    says: relies on `l
