# How Airship sites are rendered and checked. The values are those that Deckhand 08728d3 gives.

- name: a site is found from any of its folders, and has the documents of its type only
  setup: &site |
    mkdir -p global site/lab
    cat > global/policy.yaml <<END
    schema: deckhand/LayeringPolicy/v1
    metadata: {schema: metadata/Control/v1, name: policy}
    data: {layerOrder: [global, type, site]}
    END
    cat > site/lab/site-definition.yaml <<END
    schema: pegleg/SiteDefinition/v1
    metadata: {name: lab}
    data: {site_type: small}
    END
  files:
    type/small/a.yaml: '{schema: x/K/v1, metadata: {name: small}, data: 1}'
    type/small/b.yml: '{schema: x/K/v1, metadata: {name: short-ending}, data: 1}'
    type/large/a.yaml: '{schema: x/K/v1, metadata: {name: large}, data: 2}'
    tools/a.yaml: '{schema: x/K/v1, metadata: {name: tool}, data: 3}'
  cwd: site/lab
  args: [nodes]
  says: ['lab:x/K/v1:small']
  never_says: [':large', ':tool', ':short-ending']

- name: documents that no site has are named as not seen
  setup: *site
  files:
    type/small/a.yaml: '{schema: x/K/v1, metadata: {name: small}, data: 1}'
    type/large/a.yaml: '{schema: x/K/v1, metadata: {name: large}, data: 2}'
  args: [check]
  findings: []
  says: [not seen, type/large]

- name: each action takes only its path, and a list is replaced whole
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: base, labels: {k: v}, layeringDefinition: {layer: global, abstract: true}}
      data: {m: {x: 1, list: [1, 2], in: {p: 3}}, r: {x: 4}, d: {x: 5, y: 6}, kept: 7}
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        layeringDefinition:
          layer: site
          parentSelector: {k: v}
          actions:
          - {method: merge, path: .m}
          - {method: replace, path: $.r}
          - {method: delete, path: .data.d.x}
      data: {m: {list: [9], in: {q: 8}}, r: {z: 0}, kept: 0}
  args: [nodes]
  never_says: [':base']
  gets:
    lab:x/K/v1:web:
      data: {m: {x: 1, list: [9], in: {p: 3, q: 8}}, r: {z: 0}, d: {y: 6}, kept: 7}

- name: the parent is that of the nearest layer
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: far, labels: {k: v}, layeringDefinition: {layer: global}}
      data: {from: global, far: 1}
    type/small/a.yaml: |
      schema: x/K/v1
      metadata: {name: near, labels: {k: v, more: w}, layeringDefinition: {layer: type}}
      data: {from: type}
    site/lab/a.yaml: &child |
      schema: x/K/v1
      metadata:
        name: web
        layeringDefinition:
          layer: site
          parentSelector: {k: v}
          actions: [{method: merge, path: .}]
      data: {own: 1}
  args: [check]
  findings: []
  gets:
    lab:x/K/v1:web: {data: {from: type, own: 1}}

- name: a replacement takes its parent's place for readers and for other children
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: base, labels: {k: v}, layeringDefinition: {layer: global}}
      data: {a: 1, b: 1}
      ---
      schema: x/R/v1
      metadata:
        name: reader
        layeringDefinition: {layer: global}
        substitutions: [{src: {schema: x/K/v1, name: base, path: .a}, dest: {path: .got}}]
      data: {}
    type/small/a.yaml: |
      schema: x/K/v1
      metadata:
        name: base
        replacement: true
        layeringDefinition:
          layer: type
          parentSelector: {k: v}
          actions: [{method: merge, path: .}]
      data: {a: 2}
    site/lab/a.yaml: *child
  args: [check]
  findings: []
  gets:
    lab:x/K/v1:base: {data: {a: 2, b: 1}}
    lab:x/R/v1:reader: {data: {got: 2}}
    lab:x/K/v1:web: {data: {a: 2, b: 1, own: 1}}

- name: substitutions go in dependency order, with patterns, recursion and several destinations
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: last
        substitutions:
        - src: {schema: x/K/v1, name: middle, path: .host}
          dest:
          - {path: .url, pattern: 'H[O0]ST'}
          - {path: .deep, pattern: HOST, recurse: {depth: 1}}
          - {path: .any, pattern: HOST, recurse: {depth: -1}}
          - {path: '.made.list[1].name'}
        - src: {schema: x/K/v1, name: first, path: .image, pattern: '^(.*):(.*)$', match_group: 2}
          dest: {path: .tag}
      data:
        url: http://HOST/H0ST
        deep: {one: HOST, two: {three: HOST}}
        any: [{two: {three: a HOST}}]
      ---
      schema: x/K/v1
      metadata:
        name: middle
        substitutions: [{src: {schema: x/K/v1, name: first, path: '.hosts[1]'}, dest: {path: .host}}]
      data: {}
      ---
      schema: x/K/v1
      metadata: {name: first}
      data: {hosts: [a, b], image: 'web:1.2'}
  args: [check]
  findings: []
  gets:
    lab:x/K/v1:last:
      data:
        url: http://b/b
        deep: {one: b, two: {three: HOST}}
        any: [{two: {three: a b}}]
        made: {list: [{}, {name: b}]}
        tag: '1.2'

- name: patterns match as in Python
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: source}
      data: V
      ---
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - src: {schema: x/K/v1, name: source, path: .}
          dest: [{path: .line, pattern: TOKEN$}, {path: .empty, pattern: P*}]
      data: {line: "TOKEN\na=TOKEN\n", empty: aPPé}
  args: [check]
  findings: []
  gets:
    lab:x/K/v1:web: {data: {line: "TOKEN\na=V\n", empty: VaVVéV}}

- name: a write deep into a copy changes the source, unless the copy is deep
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: source}
      data: {shared: {in: {x: 1}}, safe: {in: {x: 1}}, new: 2}
      ---
      schema: x/K/v1
      metadata:
        name: reader
        substitutions:
        - {src: {schema: x/K/v1, name: source, path: .shared}, dest: {path: .a}}
        - {src: {schema: x/K/v1, name: source, path: .safe, deepcopy: true}, dest: {path: .b}}
        - {src: {schema: x/K/v1, name: source, path: .new}, dest: [{path: .a.in.x}, {path: .b.in.x}]}
      data: {}
  args: [check]
  findings: []
  gets:
    lab:x/K/v1:source: {'data:shared:in:x': 2, 'data:safe:in:x': 1}
    lab:x/K/v1:reader: {'data:a:in:x': 2, 'data:b:in:x': 2}

- name: a reference of reclass and a tilde are plain text
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: plain}
      data: {script: 'echo ${HOME} $[1]', ~key: 1, =other: 2}
  args: [check]
  findings: []
  gets:
    lab:x/K/v1:plain: {data: {script: 'echo ${HOME} $[1]', ~key: 1, =other: 2}}

- name: there is no dialect to choose
  setup: *site
  args: [diff, --switch-to, reclass-rs]
  exit: 2
  says: [no dialect]

# Findings

- name: a selector that finds nothing is a warning, since Deckhand goes on
  setup: *site
  files:
    site/lab/a.yaml: *child
  args: [check]
  findings: ['bad-parent site/lab/a.yaml:6']
  says: [warning, inherits nothing]
  gets:
    lab:x/K/v1:web: {data: {own: 1}}

- name: two parents in one layer
  setup: *site
  files:
    global/a.yaml: |
      {schema: x/K/v1, metadata: {name: one, labels: {k: v}, layeringDefinition: {layer: global}}, data: {}}
    global/b.yaml: |
      {schema: x/K/v1, metadata: {name: two, labels: {k: v}, layeringDefinition: {layer: global}}, data: {}}
    site/lab/a.yaml: *child
  args: [check]
  exit: 1
  findings: ['bad-parent site/lab/a.yaml:6']
  says: ['global/a.yaml:1 and global/b.yaml:1']

- name: a parent of another schema
  setup: *site
  files:
    global/a.yaml: |
      {schema: x/Other/v1, metadata: {name: one, labels: {k: v}, layeringDefinition: {layer: global}}, data: {}}
    site/lab/a.yaml: *child
  args: [check]
  exit: 1
  findings: ['bad-parent site/lab/a.yaml:6']

- name: the paths of actions that do not exist
  setup: *site
  files:
    global/a.yaml: &base |
      schema: x/K/v1
      metadata: {name: base, labels: {k: v}, layeringDefinition: {layer: global}}
      data: {port: 80, tls: {port: 80}, text: plain}
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        layeringDefinition:
          layer: site
          parentSelector: {k: v}
          actions:
          - {method: merge, path: .valeus}
          - {method: delete, path: .gone}
      data: {values: 1}
  args: [check]
  exit: 1
  findings: ['action-path-not-found site/lab/a.yaml:8', 'action-path-not-found site/lab/a.yaml:9']
  says: [.values]

- name: a delete that takes another key with the same value
  setup: *site
  files:
    global/a.yaml: *base
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        layeringDefinition:
          layer: site
          parentSelector: {k: v}
          actions: [{method: delete, path: .tls.port}]
      data: {}
  args: [check]
  findings: ['action-path-not-found site/lab/a.yaml:7']
  gets:
    lab:x/K/v1:web: {data: {tls: {port: 80}, text: plain}}

- name: a list that is put at a position of a list
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: source}
      data: {pair: [a, b]}
      ---
      schema: x/K/v1
      metadata:
        name: web
        substitutions: [{src: {schema: x/K/v1, name: source, path: .pair}, dest: {path: '.all[0]'}}]
      data: {}
  args: [check]
  findings: ['bad-document global/a.yaml:8']
  gets:
    lab:x/K/v1:web: {data: {all: [a]}}

- name: an empty value in the place of all data
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: source}
      data: {none: []}
      ---
      schema: x/K/v1
      metadata:
        name: web
        substitutions: [{src: {schema: x/K/v1, name: source, path: .none}, dest: {path: .}}]
      data: {}
  args: [check]
  exit: 1
  findings: ['bad-document global/a.yaml:8']

- name: a missing source, a missing path, and a pattern that matches nothing
  setup: *site
  files:
    global/a.yaml: *base
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - src: {schema: x/K/v1, name: base, path: .text}
          dest: {path: .url, pattern: HOST}
        - src: {schema: x/K/v1, name: bsae, path: .port}
          dest: {path: .a}
        - src: {schema: x/K/v1, name: base, path: .tls.prot}
          dest: {path: .b}
      data: {url: 'http://host'}
    site/lab/b.yaml: |
      schema: x/K/v1
      metadata:
        name: reads-the-broken-one
        substitutions: [{src: {schema: x/K/v1, name: web, path: .a}, dest: {path: .a}}]
      data: {}
  args: [check]
  exit: 1
  findings:
  - unmatched-pattern site/lab/a.yaml:6
  - source-not-found site/lab/a.yaml:7
  - source-not-found site/lab/a.yaml:9
  says: [.tls.port]

- name: a cycle is one finding
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: one
        substitutions: [{src: {schema: x/K/v1, name: two, path: .a}, dest: {path: .b}}]
      data: {a: 1}
      ---
      schema: x/K/v1
      metadata:
        name: two
        substitutions: [{src: {schema: x/K/v1, name: one, path: .a}, dest: {path: .b}}]
      data: {a: 1}
  args: [check]
  exit: 1
  findings: ['substitution-cycle global/a.yaml:10']
  says: [one → two → one]

- name: a document that is defined twice, in one layer and in two
  setup: *site
  files:
    global/a.yaml: *base
    global/b.yaml: *base
    global/c.yaml: '{schema: x/K/v1, metadata: {name: c, layeringDefinition: {layer: global}}, data: 1}'
    site/lab/c.yaml: '{schema: x/K/v1, metadata: {name: c, layeringDefinition: {layer: site}}, data: 2}'
  args: [check]
  exit: 1
  findings: ['duplicate-document global/b.yaml:2', 'duplicate-document site/lab/c.yaml:1']

- name: replacements that Deckhand refuses, and an abstract source
  setup: *site
  files:
    global/a.yaml: *base
    global/b.yaml: |
      schema: x/K/v1
      metadata: {name: hidden, layeringDefinition: {layer: global, abstract: true}}
      data: {a: 1}
      ---
      schema: x/K/v1
      metadata: {name: reader, substitutions: [{src: {schema: x/K/v1, name: hidden, path: .a}, dest: {path: .a}}]}
      data: {}
    type/small/a.yaml: |
      schema: x/K/v1
      metadata:
        name: base
        replacement: true
        labels: {second: v}
        layeringDefinition: {layer: type, parentSelector: {k: v}, actions: [{method: merge, path: .}]}
      data: {}
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: base
        replacement: true
        layeringDefinition: {layer: site, parentSelector: {second: v}, actions: [{method: merge, path: .}]}
      data: {}
      ---
      schema: x/K/v1
      metadata:
        name: other
        replacement: true
        layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .}]}
      data: {}
  args: [check]
  exit: 1
  findings: ['source-not-found global/b.yaml:6', 'bad-parent site/lab/a.yaml:4', 'bad-parent site/lab/a.yaml:11']
  says: [is abstract, cannot be replaced, needs the name of its parent]

- name: what Deckhand can render all the same is a warning
  setup: *site
  files:
    global/a.yaml: *base
    global/b.yaml: |
      schema: x/K/v1
      metadata: {name: no-data}
      ---
      kind: Pod
      ---
      schema: x/K/v1
      metadata: {name: quoted-flag, layeringDefinition: {layer: global, abstract: 'yes'}}
      data: {}
      ---
      schema: x/K/v1
      metadata: {name: no-actions, layeringDefinition: {layer: site, parentSelector: {k: v}}}
      data: {}
      ---
      schema: x/K/v1
      metadata:
        name: whole-value
        substitutions: [{src: {schema: x/K/v1, name: base, path: .text, pattern: '\d'}, dest: {path: .a}}]
      data: {}
    site/lab/policy.yaml: '{schema: deckhand/LayeringPolicy/v1, metadata: {name: second}, data: {}}'
    type/smal/a.yaml: '{schema: x/K/v1, metadata: {name: unused}, data: {}}'
  args: [check]
  findings:
  - bad-document global/b.yaml:2
  - bad-document global/b.yaml:4
  - bad-document global/b.yaml:7
  - bad-parent global/b.yaml:11
  - unmatched-pattern global/b.yaml:17
  - bad-document site/lab/policy.yaml:1
  - bad-document site/lab/site-definition.yaml:3
  gets:
    lab:x/K/v1:whole-value: {data: {a: plain}}

- name: a misspelt field of the metadata
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        storagePolicy: Encrypted
        substitution: []
        substitutions:
        - src: {schema: deckhand/Passphrase/v1, name: db, path: .}
          dest: {path: .url, patern: WORD}
      data: {url: db-WORD}
  args: [check]
  findings: ['bad-document global/a.yaml:4', 'bad-document global/a.yaml:5', 'bad-document global/a.yaml:8']
  says: [did you mean `pattern`]

- name: the check of a parent finds the child that has lost it
  setup: *site
  files:
    global/a.yaml: '{schema: x/K/v1, metadata: {name: base, labels: {k: w}, layeringDefinition: {layer: global}}, data: {}}'
    site/lab/a.yaml: *child
  args: [check, global/a.yaml]
  findings: ['bad-parent site/lab/a.yaml:6']

- name: the hook finds a source and a parent that were not added to git
  setup: |
    echo '{schema: deckhand/LayeringPolicy/v1, metadata: {name: p}, data: {layerOrder: [global, site]}}' > global/p.yaml
    echo '{schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: t}}' > site/lab/site-definition.yaml
    git init -q && git add site global/p.yaml
  files:
    global/parent.yaml: *base
    global/source.yaml: '{schema: x/K/v1, metadata: {name: source}, data: 1}'
    site/lab/a.yaml: *child
    site/lab/b.yaml: |
      schema: x/K/v1
      metadata: {name: reader, substitutions: [{src: {schema: x/K/v1, name: source, path: .}, dest: {path: .a}}]}
      data: {}
  args: [check, --pre-commit, site/lab/a.yaml, site/lab/b.yaml]
  exit: 1
  findings: ['bad-parent site/lab/a.yaml:6', 'source-not-found site/lab/b.yaml:2']

- name: a site with no layering policy
  files:
    global/a.yaml: *base
    site/lab/site-definition.yaml: '{schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: t}}'
  args: [check]
  exit: 1
  findings: ['bad-document site/lab/site-definition.yaml:1']

- name: a backslash in a value is an escape of the pattern's replacement
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: source}
      data: {known: 'a\tb\1\.', unknown: 'a\qb'}
      ---
      schema: x/K/v1
      metadata:
        name: renders
        substitutions: [{src: {schema: x/K/v1, name: source, path: .known}, dest: {path: .a, pattern: (X)}}]
      data: {a: <X>}
      ---
      schema: x/K/v1
      metadata:
        name: fails
        substitutions: [{src: {schema: x/K/v1, name: source, path: .unknown}, dest: {path: .a, pattern: X}}]
      data: {a: <X>}
  args: [check]
  exit: 1
  findings: ['bad-document global/a.yaml:14']
  gets:
    lab:x/K/v1:renders: {data: {a: "<a\tbX\\.>"}}

- name: a file that does not parse is the only finding of its site
  setup: *site
  files:
    global/a.yaml: 'schema: [x'
    site/lab/a.yaml: *child
  args: [check]
  exit: 1
  findings: [yaml-syntax global/a.yaml]

- name: the check of one file finds what it breaks elsewhere
  setup: *site
  files:
    global/a.yaml: *base
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions: [{src: {schema: x/K/v1, name: base, path: .gone}, dest: {path: .a}}]
      data: {}
  args: [check, global/a.yaml]
  exit: 1
  findings: ['source-not-found site/lab/a.yaml:4']

- name: a path with a wildcard is refused, and not guessed at
  setup: *site
  files:
    global/a.yaml: *base
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions: [{src: {schema: x/K/v1, name: base, path: '.*.port'}, dest: {path: .a}}]
      data: {}
  args: [check]
  exit: 1
  findings: ['bad-document site/lab/a.yaml:4']

- name: a path that would make a huge list is refused
  setup: *site
  files:
    global/a.yaml: *base
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions: [{src: {schema: x/K/v1, name: base, path: .port}, dest: {path: '.a[9999999999]'}}]
      data: {}
  args: [check]
  exit: 1
  says: ['site/lab/a.yaml:4', limit of 10000 items]

- name: data that comes to hold itself is refused
  setup: *site
  files:
    global/a.yaml: |
      {schema: x/K/v1, metadata: {name: base}, data: {a: {b: {c: {}}}}}
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - src: {schema: x/K/v1, name: base, path: .a}
          dest: [{path: .a}, {path: .a.b.c.again}]
      data: {}
  args: [render]
  exit: 1
  says: [levels]

- name: a site that doubles its data again and again is refused
  setup: |
    mkdir -p site/lab global
    echo '{schema: deckhand/LayeringPolicy/v1, metadata: {name: p}, data: {layerOrder: [global]}}' > global/p.yaml
    echo '{schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: t}}' > site/lab/site-definition.yaml
    echo '{schema: x/K/v1, metadata: {name: d0}, data: {}}' > global/d0.yaml
    for n in $(seq 40); do cat > global/d$n.yaml <<END
    schema: x/K/v1
    metadata:
      name: d$n
      substitutions:
      - src: {schema: x/K/v1, name: d$((n - 1)), path: ., deepcopy: true}
        dest: [{path: '.a[9999]'}, {path: '.b[9999]'}]
    data: {}
    END
    done
  args: [check]
  exit: 1
  says: [the site copies past the limit, 1 error]

- name: a site whose global folder is in another repository has no errors for it
  files:
    site/lab/site-definition.yaml: |
      schema: pegleg/SiteDefinition/v1
      metadata: {name: lab}
      data: {site_type: small, repositories: {global: {url: ../manifests, revision: v1}}}
    site/lab/a.yaml: *child
  args: [check]
  findings: []
  says: ['not seen: the documents of global', 'not seen: the documents of type/small']

- name: an old finding is not new because the line that it names has moved
  setup: |
    mkdir -p site/lab
    echo '{schema: deckhand/LayeringPolicy/v1, metadata: {name: p}, data: {layerOrder: [global, site]}}' > global/p.yaml
    echo '{schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: t}}' > site/lab/site-definition.yaml
    git init -q && git add . && git commit -qm one
    sed -i '1i # a comment' global/a.yaml
  files:
    global/a.yaml: *base
    global/b.yaml: *base
  args: [check, --since, HEAD]
  findings: []

- name: an old fault is new if it breaks one more document
  setup: |
    mkdir -p site/lab
    echo '{schema: deckhand/LayeringPolicy/v1, metadata: {name: p}, data: {layerOrder: [global, site]}}' > global/p.yaml
    echo '{schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: t}}' > site/lab/site-definition.yaml
    git init -q && git add . && git commit -qm one
    sed -i 's/name: sound/name: broken/' global/b.yaml
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: broken
        substitutions: [{src: {schema: x/K/v1, name: gone, path: .a}, dest: {path: .a}}]
      data: {}
      ---
      {schema: x/K/v1, metadata: {name: sound}, data: {a: 1}}
    global/b.yaml: |
      schema: x/K/v1
      metadata:
        name: reader
        substitutions: [{src: {schema: x/K/v1, name: sound, path: .a}, dest: {path: .a}}]
      data: {}
  args: [check, --since, HEAD]
  exit: 1
  findings: ['source-not-found global/a.yaml:4']

# Secrets

- name: a secret that the deployment generates is not seen, and no error
  setup: *site
  files:
    global/a.yaml: &certified |
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - src: {schema: deckhand/Certificate/v1, name: web-server, path: .}
          dest: {path: .tls}
      data: {port: 443}
      ---
      schema: x/K/v1
      metadata:
        name: proxy
        substitutions: [{src: {schema: x/K/v1, name: web, path: .tls}, dest: {path: .tls}}]
      data: {}
  args: [check]
  findings: []
  says: ['not seen: the secret `web-server`']
  gets:
    lab:x/K/v1:web: {data: {port: 443}}

- name: a missing secret beside an unread one of a similar name is a warning
  setup: *site
  files:
    global/a.yaml: *certified
    site/lab/a.yaml: '{schema: deckhand/Certificate/v1, metadata: {name: web-sever}, data: text}'
  args: [check]
  findings: ['source-not-found global/a.yaml:5']

- name: a slip in the name of a secret that others read is a warning, and another zone is not
  setup: *site
  files:
    site/lab/secrets.yaml: '{schema: deckhand/Passphrase/v1, metadata: {name: admin-zone-a}, data: text}'
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - {src: {schema: deckhand/Passphrase/v1, name: admin-zone-a, path: .}, dest: {path: .a}}
        - {src: {schema: deckhand/Passphrase/v1, name: admin-zone-b, path: .}, dest: {path: .b}}
        - {src: {schema: deckhand/Passphrase/v1, name: admn-zone-a, path: .}, dest: {path: .c}}
      data: {}
  args: [check]
  findings: ['source-not-found global/a.yaml:7']

- name: a secret that is newly missing is a warning, and one that was missing before is not
  setup: |
    echo '{schema: deckhand/LayeringPolicy/v1, metadata: {name: p}, data: {layerOrder: [global]}}' > global/p.yaml
    echo '{schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: t}}' > site/lab/site-definition.yaml
    git init -q && git add . && git commit -qm one
    rm site/lab/secrets.yaml
  files:
    site/lab/secrets.yaml: '{schema: deckhand/Passphrase/v1, metadata: {name: db}, data: text}'
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - {src: {schema: deckhand/Certificate/v1, name: web, path: .}, dest: {path: .a}}
        - {src: {schema: deckhand/Passphrase/v1, name: db, path: .}, dest: {path: .b}}
      data: {}
  args: [check, --since, HEAD]
  findings: ['source-not-found global/a.yaml:6']

- name: a secret that YAML refuses, or that is written twice, is hidden
  setup: *site
  files:
    site/lab/a.yaml: "schema: deckhand/Passphrase/v1\nmetadata: {name: a}\ndata: @Quince-41\n"
    site/lab/b.yaml: "schema: x/K/v1\nmetadata: {name: b, storagePolicy: encrypted}\ndata:\n  login: *Medlar-87\n"
    site/lab/c.yaml: "schema: deckhand/Passphrase/v1\nmetadata: {name: c}\ndata: Sloe-12\ndata: Sloe-13\n"
  args: [check]
  exit: 1
  says: [site/lab/a.yaml, site/lab/b.yaml, site/lab/c.yaml]
  never_says: [Quince, Medlar, Sloe]

- name: secret documents are hidden, and so are their copies
  setup: *site
  files: &secrets
    site/lab/secrets.yaml: |
      schema: deckhand/Passphrase/v1
      metadata: {name: db}
      data: zq
      ---
      schema: x/K/v1
      metadata: {name: vault, storagePolicy: encrypted}
      data: {login: wk}
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - {src: {schema: deckhand/Passphrase/v1, name: db, path: .}, dest: {path: .url, pattern: WORD}}
        - {src: {schema: x/K/v1, name: vault, path: .login}, dest: {path: .user}}
      data: {url: db-WORD, shown: harmless}
      ---
      schema: x/K/v1
      metadata:
        name: copies-the-block
        substitutions: [{src: {schema: x/K/v1, name: web, path: .}, dest: {path: .web}}]
      data: {}
  args: [get, data]
  says: ['<hidden>', harmless]
  never_says: [zq, wk]

- name: secrets are shown on request
  setup: *site
  files: *secrets
  args: [get, 'data:url', --show-secrets]
  says: [db-zq]

- name: a short secret is hidden where it goes into all of a document's data
  setup: *site
  files:
    site/lab/secrets.yaml: |
      {schema: deckhand/Passphrase/v1, metadata: {name: db}, data: zq}
      ---
      {schema: x/K/v1, metadata: {name: vault, storagePolicy: encrypted}, data: {login: wk}}
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: script
        substitutions: [{src: {schema: deckhand/Passphrase/v1, name: db, path: .}, dest: {path: ., pattern: WORD}}]
      data: run-WORD-now
      ---
      schema: x/K/v1
      metadata:
        name: merged
        substitutions: [{src: {schema: x/K/v1, name: vault, path: .}, dest: {path: .}}]
      data: {shown: harmless}
  args: [get, data]
  says: [harmless]
  never_says: [zq, wk]

- name: the placeholder of a secret is no secret
  setup: *site
  files:
    site/lab/secrets.yaml: '{schema: deckhand/Passphrase/v1, metadata: {name: db}, data: zq}'
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - src: {schema: deckhand/Passphrase/v1, name: db, path: .}
          dest: {path: .other, pattern: DB_WORD}
      data: {url: 'db://web:DB_WORD@host', other: text}
  args: [check]
  says: ['`DB_WORD` matches nothing']

- name: a path whose characters only look alike gets the key that was meant
  setup: *site
  files:
    site/lab/a.yaml: |
      schema: x/K/v1
      metadata: {name: web, layeringDefinition: {layer: site}}
      data: {"a\u200b\u200bport": 1}
      ---
      schema: x/K/v1
      metadata:
        name: reader
        layeringDefinition: {layer: site}
        substitutions:
        - {src: {schema: x/K/v1, name: web, path: .aport}, dest: {path: .x}}
      data: {}
  args: [check]
  exit: 1
  says: [did you mean]
