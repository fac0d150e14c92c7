# Edits to Airship sites, and to Deckhand's documents outside a site.

- name: a key moves in every layer, and the paths of actions and substitutions follow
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
  files: &versions
    global/versions.yaml: &base |
      schema: x/Versions/v1
      metadata: {name: versions, labels: {k: v}, layeringDefinition: {layer: global}}
      data:
        images:
          api: one
          db: two
    global/chart.yaml: &chart |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions:
        - src: {schema: x/Versions/v1, name: versions, path: .images.api}  # pinned
          dest: {path: .image}
      data: {}
    site/lab/versions.yaml: |
      schema: x/Versions/v1
      metadata:
        name: versions
        replacement: true
        layeringDefinition:
          layer: site
          parentSelector: {k: v}
          actions: [{method: replace, path: '$.images.api'}]
      data:
        images:
          api: three
  args: [mv, 'data:images:api', 'data:images:server']
  says: [Proven]
  after:
    global/versions.yaml: &moved-base |
      schema: x/Versions/v1
      metadata: {name: versions, labels: {k: v}, layeringDefinition: {layer: global}}
      data:
        images:
          server: one
          db: two
    global/chart.yaml: &moved-chart |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions:
        - src: {schema: x/Versions/v1, name: versions, path: .images.server}  # pinned
          dest: {path: .image}
      data: {}
    site/lab/versions.yaml: |
      schema: x/Versions/v1
      metadata:
        name: versions
        replacement: true
        layeringDefinition:
          layer: site
          parentSelector: {k: v}
          actions: [{method: replace, path: '$.images.server'}]
      data:
        images:
          server: three
  gets:
    lab:x/Chart/v1:chart: {data: {image: three}}

- name: the documents flag makes no difference in a site
  setup: *site
  files: *versions
  args: [mv, 'data:images:api', 'data:images:server', --documents, '**/*.yaml']
  after: any
  gets:
    lab:x/Chart/v1:chart: {data: {image: three}}
    lab:x/Versions/v1:versions: {data: {images: {server: three, db: two}}}

- name: a destination moves as a definition does
  setup: *site
  files: *versions
  args: [mv, 'data:image', 'data:pod:image']
  after: any
  gets:
    lab:x/Chart/v1:chart: {data: {pod: {image: three}}}

- name: a rule picks documents by their schema, and a path into another stays
  setup: *site
  files:
    global/versions.yaml: *base
    global/chart.yaml: *chart
    global/other.yaml: '{schema: x/Other/v1, metadata: {name: other}, data: {images: {api: 4}}}'
  rule:
  - {move: 'data:images:api', to: 'data:images:server', when: {schema: x/Other/v1}}
  args: [migrate]
  after:
    global/other.yaml: '{schema: x/Other/v1, metadata: {name: other}, data: {images: {server: 4}}}'

- name: a key that leaves the path of its action gets an action
  setup: *site
  files:
    global/versions.yaml: *base
    site/lab/a.yaml: |
      schema: x/Versions/v1
      metadata:
        name: child
        layeringDefinition:
          layer: site
          parentSelector: {k: v}
          actions:
          - {method: merge, path: .images}
      data:
        images: {api: three, db: four}
  args: [mv, 'data:images:api', 'data:api:image']
  after: any
  gets:
    lab:x/Versions/v1:child: {data: {images: {db: four}, api: {image: three}}}

- name: a copy in a document without a layer gets both names
  setup: *site
  files: &block
    global/versions.yaml: *base
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions:
        - src: {schema: x/Versions/v1, name: versions, path: .images}
          dest: {path: .tags}
      data: {}
  args: [mv, 'data:images:api', 'data:images:server']
  after: any
  says: ['gets `data:tags:server` beside `data:tags:api`', 'only a document in a layer above `site`']
  gets:
    lab:x/Chart/v1:chart: {data: {tags: {api: one, server: one, db: two}}}

- name: with accepted changes the copy follows
  setup: *site
  files: *block
  args: [mv, 'data:images:api', 'data:images:server', --accept-changes]
  after:
    global/versions.yaml: *moved-base
  gets:
    lab:x/Chart/v1:chart: {data: {tags: {server: one, db: two}}}

- name: the old name cannot be kept deep in a copy that shares it with the source
  setup: *site
  files:
    global/versions.yaml: *base
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .}, dest: {path: .all}}]
      data: {}
  args: [mv, 'data:images:api', 'data:images:server']
  exit: 1
  says: ['`deepcopy: true`']

- name: the old name cannot be kept in a copy that becomes text
  setup: *site
  files:
    global/versions.yaml: *base
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .text, pattern: X}}]
      data: {text: X}
  args: [mv, 'data:images:api', 'data:images:server']
  exit: 1
  says: [the copy becomes text]

- name: the old name cannot be kept if the key moves into itself
  setup: *site
  files: *block
  args: [mv, 'data:images:api', 'data:images:api:name']
  exit: 1
  says: [takes another shape]

- name: a path does not follow a value that changes on the way
  setup: *site
  files: *versions
  rule:
  - {move: 'data:images:api', to: 'data:images:apis', wrap: list}
  args: [migrate]
  exit: 1
  says: [its value changes on the way]

- name: a copied key gets its own action, and readers stay with the old one
  setup: *site
  files: *versions
  rule:
  - {copy: 'data:images:api', to: 'data:images:server'}
  args: [migrate]
  after: any
  gets:
    lab:x/Versions/v1:versions: {data: {images: {api: three, server: three, db: two}}}
    lab:x/Chart/v1:chart: {data: {image: three}}

- name: nothing is proven of data that a path with a wildcard may reach
  setup: *site
  files:
    global/versions.yaml: *base
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: '.*.api'}, dest: {path: .image}}]
      data: {}
  args: [mv, 'data:images:api', 'data:images:server']
  exit: 1
  says: [a path that reclint does not follow]

- name: Deckhand is kept from cutting the start off the path of an action
  setup: *site
  files: *versions
  args: [mv, 'data:images', 'data:database']
  after: any
  then: grep -F "'.data.database.api'" site/lab/versions.yaml
  gets:
    lab:x/Chart/v1:chart: {data: {image: three}}

- name: a document that Pegleg has wrapped is edited inside
  setup: *site
  files:
    global/chart.yaml: *chart
    site/lab/versions.yaml: |
      schema: pegleg/PeglegManagedDocument/v1
      metadata: {name: wrapper}
      data:
        generated: {by: pegleg}
        managedDocument:
          schema: x/Versions/v1
          metadata: {name: versions}
          data: {images: {api: one}}
  args: [mv, 'data:images:api', 'data:images:server']
  after:
    global/chart.yaml: *moved-chart
    site/lab/versions.yaml: |
      schema: pegleg/PeglegManagedDocument/v1
      metadata: {name: wrapper}
      data:
        generated: {by: pegleg}
        managedDocument:
          schema: x/Versions/v1
          metadata: {name: versions}
          data: {images: {server: one}}
  gets:
    lab:x/Chart/v1:chart: {data: {image: one}}

- name: a value that a copy to all data overwrites is not set in vain
  setup: *site
  files:
    global/versions.yaml: *base
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .}}]
      data: {api: own}
  rule:
  - {set: 'data:api', value: new}
  args: [migrate]
  exit: 1
  after: any
  says: [set by this substitution]

- name: the parent of a destination is not removed
  setup: *site
  files:
    global/versions.yaml: *base
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images.api}, dest: {path: .pod.image}}]
      data: {pod: {size: 1}, other: 2}
  args: [rm, 'data:pod']
  exit: 1
  says: ['this substitution sets `data:pod:image`']

- name: a key that comes with a copied block is left to a person
  setup: *site
  files: *block
  args: [mv, 'data:tags:api', 'data:tags:server']
  exit: 1
  says: ['`data:images:api` in `x/Versions/v1:versions`']

- name: a path in a read-only file holds the move back
  setup: *site
  files: *versions
  args: [mv, 'data:images:api', 'data:images:server', --read-only, global/chart.yaml]
  exit: 1
  says: ['global/chart.yaml:5', cannot follow]

- name: a key that a substitution reads is not removed
  setup: *site
  files:
    global/versions.yaml: *base
    global/chart.yaml: *chart
  args: [rm, 'data:images:api']
  exit: 1
  says: ['`data:image` in global/chart.yaml would fail']

- name: a value that a substitution sets is not overridden in vain
  setup: *site
  files: *versions
  args: [set, 'data:image', mine, global/chart.yaml]
  exit: 1
  says: [set by this substitution]

- name: a new value names the documents that read it
  setup: *site
  files: *versions
  args: [set, 'data:images:api', four, site/lab/versions.yaml, --accept-changes]
  after: any
  says: ['lab:x/Chart/v1:chart']
  gets:
    lab:x/Chart/v1:chart: {data: {image: four}}

- name: a new key that no action would take is refused
  setup: *site
  files: *versions
  args: [set, 'data:images:db', five, site/lab/versions.yaml]
  exit: 1
  says: [action]

- name: a site that has no document of its own for a key is left to a person
  setup: *site
  files:
    global/versions.yaml: *base
  args: [set, 'data:images:db', five, site/lab]
  exit: 1
  says: ['global/versions.yaml:6', 'has no document in site/lab']

- name: the map that an action takes stays when its last key goes
  setup: *site
  files:
    global/versions.yaml: *base
    site/lab/a.yaml: |
      schema: x/Versions/v1
      metadata:
        name: child
        layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .images}]}
      data:
        images:
          api: three
      ---
      schema: x/Other/v1
      metadata: {name: other}
      data:
        images:
          api: four
  args: [rm, 'data:images:api']
  after: any
  gets:
    lab:x/Versions/v1:child: {data: {images: {db: two}}}
    lab:x/Other/v1:other: {data: {}}

- name: an item is not removed from before one that a path names by its position
  setup: *site
  files:
    global/a.yaml: |
      schema: x/K/v1
      metadata: {name: hosts}
      data: {hosts: [a, b, c]}
      ---
      schema: x/K/v1
      metadata:
        name: web
        substitutions: [{src: {schema: x/K/v1, name: hosts, path: '.hosts[1]'}, dest: {path: .host}}]
      data: {}
  rule:
  - {remove: 'data:hosts', item: a, effects: accept}
  args: [migrate]
  exit: 1
  says: [by its position]

- name: a value is not put in the way of a secret that the deployment generates
  setup: *site
  files: &generated
    global/a.yaml: |
      schema: x/K/v1
      metadata:
        name: web
        substitutions:
        - {src: {schema: deckhand/Certificate/v1, name: web, path: .}, dest: {path: .tls.crt}}
        - {src: {schema: deckhand/Passphrase/v1, name: db, path: .}, dest: {path: .url, pattern: WORD}}
      data: {url: db-WORD, other: 1}
      ---
      schema: x/K/v1
      metadata:
        name: proxy
        substitutions:
        - {src: {schema: x/K/v1, name: web, path: .tls}, dest: {path: .copy}}
      data: {}
  args: [set, 'data:tls', 'false', global/a.yaml]
  exit: 1
  says: ['`data:tls:crt` cannot be made']

- name: the text that such a secret goes into is not removed
  setup: *site
  files: *generated
  args: [rm, 'data:url']
  exit: 1
  says: [there is no text at `data:url`]

- name: its placeholder is not dropped
  setup: *site
  files: *generated
  rule:
  - {set: 'data:url', value: plain}
  args: [migrate]
  exit: 1
  says: ['`WORD` matches nothing']

- name: a value is not moved to where such a secret would overwrite it
  setup: *site
  files: *generated
  args: [mv, 'data:other', 'data:tls:crt']
  exit: 1

- name: a copy keeps the old name of such a secret
  setup: *site
  files: *generated
  args: [mv, 'data:tls:crt', 'data:tls:certificate']
  after: any
  says: ['a new substitution keeps `data:copy:crt`']

- name: a key is not added beside the data
  setup: *site
  files: *versions
  args: [set, 'images:api', four, global/versions.yaml]
  exit: 1
  says: ['start with `data:`']

- name: a field that Deckhand needs is not removed
  setup: *site
  files:
    global/a.yaml: '{schema: x/K/v1, metadata: {name: a, storagePolicy: cleartext}, data: {}}'
  args: [rm, 'metadata:storagePolicy']
  exit: 1
  says: [Deckhand needs]

- name: a new name of a document is an effect
  setup: *site
  files: *versions
  rule:
  - {replace: chart, with: release}
  args: [migrate]
  after: any
  says: ['`@name` changes from `lab:x/Chart/v1:chart` to `lab:x/Chart/v1:release`']

- name: a key is added to a document that is only inherited from
  setup: *site
  files: *versions
  args: [set, 'data:images:new', four, global/versions.yaml]
  after: any
  gets:
    lab:x/Versions/v1:versions: {'data:images:new': four}

- name: outside a site, a substitution follows too
  files:
    versions.yaml: *base
    chart.yaml: *chart
  args: [mv, 'data:images:api', 'data:images:server', --documents, '*.yaml']
  after:
    versions.yaml: *moved-base
    chart.yaml: *moved-chart

- name: outside a site, a key that a substitution reads is not removed
  files:
    versions.yaml: *base
    chart.yaml: *chart
  args: [rm, 'data:images:api', --documents, '*.yaml']
  exit: 1
  says: ['chart.yaml:5']
  never_says: [Proven]

- name: outside a site, a key is not removed from a block that is copied
  files: &chain
    versions.yaml: *base
    chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions:
        - {src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .tags}}
      data: {}
      ---
      schema: x/Chart/v1
      metadata:
        name: job
        substitutions:
        - {src: {schema: x/Chart/v1, name: chart, path: .tags.api}, dest: {path: .image}}
      data: {}
  args: [rm, 'data:images:api', --documents, '*.yaml']
  exit: 1
  says: ['would no longer give `data:tags:api`']

- name: outside a site, an accepted change does not break the reader of a copy
  files: *chain
  args: [mv, 'data:images:api', 'data:images:server', --documents, '*.yaml', --accept-changes]
  exit: 1
  says: ['chart.yaml:12 would no longer find `data:tags:api`']

- name: outside a site, a copy keeps its old name
  files: *chain
  args: [mv, 'data:images:api', 'data:images:server', --documents, '*.yaml']
  after: any
  says: [the document is in no site]
  then: grep -F .images.server chart.yaml

# Questions

- name: uses names the layers and the paths
  setup: *site
  files: *versions
  args: [uses, 'data:images:api']
  says: ['global/versions.yaml:5', 'site/lab/versions.yaml:8', 'site/lab/versions.yaml:11', 'global/chart.yaml:5']

- name: explain follows a substitution to the layer that has the value
  setup: *site
  files: *versions
  args: [explain, 'lab:x/Chart/v1:chart', 'data:image']
  says: [three, 'global/chart.yaml:6', 'site/lab/versions.yaml:11']

- name: explain shows an action that drops a value, and a value that no action takes
  setup: *site
  files:
    global/versions.yaml: *base
    site/lab/a.yaml: |
      schema: x/Versions/v1
      metadata:
        name: child
        layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: delete, path: .images.api}]}
      data: {images: {api: three}}
  args: [explain, 'lab:x/Versions/v1:child', 'data:images:api']
  exit: 1
  says: [(drops what came before), (no action takes it)]

- name: explain shows a pattern that matches nothing
  setup: *site
  files:
    global/versions.yaml: *base
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images.api}, dest: {path: .text, pattern: X}}]
      data: {text: plain}
  args: [explain, 'lab:x/Chart/v1:chart', 'data:text']
  says: [(not applied)]

- name: diff shows what a change to a source does to its readers
  files:
    global/policy.yaml: '{schema: deckhand/LayeringPolicy/v1, metadata: {name: p}, data: {layerOrder: [global]}}'
    site/lab/site-definition.yaml: '{schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: t}}'
    global/versions.yaml: *base
    global/chart.yaml: *chart
  setup: |
    git init -q && git add . && git commit -qm one
    sed -i 's/api: one/api: newer/' global/versions.yaml
  args: [diff]
  says: ['lab:x/Chart/v1:chart', 'image: newer', global/versions.yaml]
