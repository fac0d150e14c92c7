# A moved key in an Airship site, where a document copies the block around it.

- name: a new replacement keeps the copy as it was
  setup: &site |
    mkdir -p global site/lab site/live
    cat > global/policy.yaml <<END
    schema: deckhand/LayeringPolicy/v1
    metadata: {schema: metadata/Control/v1, name: policy}
    data: {layerOrder: [global, type, site]}
    END
    cat > site/lab/site-definition.yaml <<END
    {schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: small}}
    END
    sed s/lab/live/ site/lab/site-definition.yaml > site/live/site-definition.yaml
  files: &two-sites
    # `delete` alone would take `db`, the first key with that value.
    global/versions.yaml: &versions |
      schema: x/Versions/v1
      metadata: {name: versions}
      data:
        images:
          db: one
          api: one
    global/chart.yaml: &chart |
      schema: x/Chart/v1
      metadata:
        name: chart
        storagePolicy: encrypted
        labels: {id: chart, team: shop}
        layeringDefinition: {layer: global}
        substitutions:
        - src: {schema: x/Versions/v1, name: versions, path: .images}
          dest: {path: .tags}
      data: {}
    site/lab/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        replacement: true
        layeringDefinition:
          layer: site
          parentSelector: {id: chart}
          actions:
          - {method: merge, path: .size}  # small
      data:
        size: 1
  args: &move [mv, 'data:images:api', 'data:images:server']
  says: [Proven, and 2 nodes]
  never_says: [beside]
  after:
    global/versions.yaml: |
      schema: x/Versions/v1
      metadata: {name: versions}
      data:
        images:
          db: one
          server: one
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        storagePolicy: encrypted
        labels: {id: chart, team: shop}
        layeringDefinition: {layer: global}
        substitutions:
        - src: {schema: x/Versions/v1, name: versions, path: .images}
          dest: {path: .tags}
        - src:
            schema: x/Versions/v1
            name: versions
            path: .images.server
          dest:
            path: .tags.api
      data: {}
    site/lab/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        replacement: true
        layeringDefinition:
          layer: site
          parentSelector: {id: chart}
          actions:
          - {method: merge, path: .size}  # small
          - method: replace
            path: .tags.server
          - method: delete
            path: .tags.server
      data:
        size: 1
        tags:
          # `delete` finds a key by its value, so this one must be unique.
          server: placeholder for deleting .tags.server
    site/live/replacements/x-chart-v1-chart.yaml: |
      ---
      # Deletes keys that come with a block which the parent copies.
      schema: x/Chart/v1
      metadata:
        schema: metadata/Document/v1
        name: chart
        replacement: true
        storagePolicy: encrypted
        labels:
          team: shop
        layeringDefinition:
          abstract: false
          layer: site
          parentSelector:
            id: chart
          actions:
            - method: merge
              path: .
            - method: delete
              path: .tags.server
      # `delete` finds a key by its value, so this one must be unique.
      data:
        tags:
          server: placeholder for deleting .tags.server
  gets: &unchanged
    lab:x/Chart/v1:chart: {data: {tags: {db: one, api: one}, size: 1}}
    live:x/Chart/v1:chart: {data: {tags: {db: one, api: one}}}

- name: a new parent of the new name goes too
  setup: *site
  files: *two-sites
  args: [mv, 'data:images:api', 'data:images:new:server']
  after: any
  never_says: [beside]
  gets: *unchanged

- name: several keys go from one copy
  setup: *site
  files: *two-sites
  args: [mv, 'data:images:{api,db}', 'data:images:new_$1']
  after: any
  never_says: [beside]
  gets: *unchanged

- name: the key can move on, into a replacement that the run has made
  setup: *site
  files: *two-sites
  rule:
  - {move: 'data:images:api', to: 'data:images:server'}
  - {move: 'data:images:server', to: 'data:images:web'}
  args: [migrate]
  after: any
  never_says: [beside, 'keeps `data:tags:server`']
  gets: *unchanged

- name: a later step may want the new name in the copy
  setup: *site
  files: *two-sites
  rule:
  - {move: 'data:images:api', to: 'data:images:server'}
  - {move: 'data:tags:api', to: 'data:tags:server'}
  args: [migrate]
  after: any
  says: [a later step moves a key there]
  never_says: [placeholder]
  gets:
    live:x/Chart/v1:chart: {data: {tags: {db: one, server: one}}}

- name: a document without a label of its own gets one, and its readers stay as they were
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        layeringDefinition: {layer: global}
        substitutions:
        - src: {schema: x/Versions/v1, name: versions, path: .images}
          dest: {path: .tags}
      data: {}
    global/reader.yaml: &reader |
      schema: x/Job/v1
      metadata:
        name: job
        substitutions: [{src: {schema: x/Chart/v1, name: chart, path: .tags}, dest: {path: .all}}]
      data: {}
  args: *move
  after: any
  says: [a new label, 'document: x/Chart/v1:chart']
  never_says: [beside]
  gets:
    lab:x/Chart/v1:chart: {data: {tags: {db: one, api: one}}}
    lab:x/Job/v1:job: {data: {all: {db: one, api: one}}}

- name: the children of an abstract document delete the new name
  setup: *site
  files:
    global/versions.yaml: *versions
    global/base.yaml: |
      schema: x/Chart/v1
      metadata:
        name: base
        labels: {id: base}
        layeringDefinition: {layer: global, abstract: true}
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .tags}}]
      data: {}
    type/small/charts.yaml: |
      schema: x/Chart/v1
      metadata:
        name: merging
        layeringDefinition: {layer: type, parentSelector: {id: base}, actions: [{method: merge, path: .}]}
      data: {}
      ---
      schema: x/Chart/v1
      metadata:
        name: replacing
        layeringDefinition: {layer: type, parentSelector: {id: base}, actions: [{method: replace, path: .tags}]}
      data: {tags: {own: two}}
  args: *move
  after: any
  never_says: [beside, (new)]
  gets:
    lab:x/Chart/v1:merging: {data: {tags: {db: one, api: one}}}
    lab:x/Chart/v1:replacing: {data: {tags: {own: two}}}

- name: a key of that name that a replacement sets is left alone
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: *chart
    site/lab/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        replacement: true
        layeringDefinition: {layer: site, parentSelector: {id: chart}, actions: [{method: merge, path: .}]}
      data: {tags: {server: own}}
  args: *move
  after: any
  never_says: [beside]
  gets:
    lab:x/Chart/v1:chart: {data: {tags: {db: one, api: one, server: own}}}
    live:x/Chart/v1:chart: {data: {tags: {db: one, api: one}}}

- name: a replacement that copies gets both names
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata: {name: chart, labels: {id: chart}, layeringDefinition: {layer: global}}
      data: {}
    type/small/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        replacement: true
        layeringDefinition: {layer: type, parentSelector: {id: chart}, actions: [{method: merge, path: .}]}
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .tags}}]
      data: {}
  args: *move
  after: any
  says: ['gets `data:tags:server` beside `data:tags:api`', the document is a replacement]
  gets: &both
    live:x/Chart/v1:chart: {data: {tags: {db: one, server: one, api: one}}}

- name: no site is edited if one lies outside the given paths
  setup: *site
  files: *two-sites
  rule:
  - {move: 'data:images:api', to: 'data:images:server'}
  args: [migrate, global, site/live]
  after: any
  says: ['an edit of site/lab/chart.yaml, which is left out']
  never_says: [(new)]
  gets: *both

- name: nor if the step leaves one out
  setup: *site
  files: *two-sites
  rule:
  - {move: 'data:images:api', to: 'data:images:server', except: ['site/live/**']}
  args: [migrate]
  after: any
  says: [which is left out]
  gets: *both

- name: a file at the path of the replacement is not overwritten
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: *chart
    site/live/replacements/x-chart-v1-chart.yaml: "# Notes.\n"
  args: *move
  after: any
  says: [something is in the way]
  gets: *both

- name: the move stands where the deletion cannot be written
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: *chart
    site/lab/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        replacement: true
        layeringDefinition: {layer: site, parentSelector: {id: chart}, actions: [{method: merge, path: .size}]}
      data: {size: 1, tags: unused}
  args: *move
  after: any
  says: [site/lab/chart.yaml cannot be edited, Nothing needs a person]
  gets: *both

- name: with accepted changes no replacement is made
  setup: *site
  files: *two-sites
  args: [mv, 'data:images:api', 'data:images:server', --accept-changes]
  after: any
  never_says: [(new), placeholder]
  gets:
    live:x/Chart/v1:chart: {data: {tags: {db: one, server: one}}}

- name: a child that hides the old key does not get the new one
  setup: *site
  files:
    global/versions.yaml: *versions
    global/base.yaml: |
      schema: x/Chart/v1
      metadata:
        name: base
        labels: {id: base}
        layeringDefinition: {layer: global}
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images.db}, dest: {path: .old.image}}]
      data: {}
    site/lab/child.yaml: |
      schema: x/Chart/v1
      metadata:
        name: child
        layeringDefinition: {layer: site, parentSelector: {id: base}, actions: [{method: merge, path: .}]}
      data: {old: none}
  args: [mv, 'data:old:image', 'data:new:image']
  exit: 1
  says: ['lab:x/Chart/v1:child']

- name: a key does not move into a copied block unasked
  setup: *site
  files:
    global/versions.yaml: |
      {schema: x/Versions/v1, metadata: {name: versions}, data: {images: {db: one}, other: {job: two}}}
    global/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .values.images}}]
      data: {}
  args: [mv, 'data:other:job', 'data:images:job']
  exit: 1
  says: ['`data:values:images:job` would be', --accept-changes]

- name: a later step that moves nothing in the copy does not keep the new name there
  setup: *site
  files: *two-sites
  rule:
  - {move: 'data:images:api', to: 'data:images:new:server'}
  - {move: 'data:images:job', to: 'data:tags:new:job'}
  args: [migrate]
  after: any
  never_says: [beside]
  gets: *unchanged

- name: a copy is kept also if an earlier step has moved its block
  setup: *site
  files: *two-sites
  rule:
  - {move: 'data:images', to: 'data:pictures'}
  - {move: 'data:pictures:api', to: 'data:pictures:server'}
  args: [migrate]
  after: any
  gets: *unchanged

- name: of two documents whose replacements have one path, the second gets both names
  setup: *site
  files:
    global/versions.yaml: *versions
    global/charts.yaml: |
      schema: x/Chart/v1
      metadata:
        name: é b
        layeringDefinition: {layer: global}
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .tags}}]
      data: {}
      ---
      schema: x/Chart/v1
      metadata:
        name: é-b
        layeringDefinition: {layer: global}
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .tags}}]
      data: {}
  args: *move
  after: any
  says: [x-chart-v1-é-b.yaml is for another document]
  gets:
    lab:x/Chart/v1:é b: {data: {tags: {db: one, api: one}}}
    lab:x/Chart/v1:é-b: {data: {tags: {db: one, server: one, api: one}}}

- name: an inline ignore keeps the action from a layer, and a copy of the copy is warned of
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: *chart
    global/reader.yaml: *reader
    site/lab/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        replacement: true
        layeringDefinition:
          layer: site
          parentSelector: {id: chart}
          actions:
          - {method: merge, path: .}  # reclint: ignore[case]
      data: {}
  rule:
  - {move: 'data:images:api', to: 'data:images:server'}
  args: [migrate]
  after: any
  says: ['a comment exempts site/lab/chart.yaml:9', copy a block that has both names]
  gets: *both

- name: a site with a folder in another repository gets no replacement
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: *chart
    site/far/site-definition.yaml: |
      schema: pegleg/SiteDefinition/v1
      metadata: {name: far}
      data: {site_type: big, repositories: {types: {url: ../types}}}
  args: *move
  after: any
  says: [type/big is not here]
  gets: *both

- name: a child that repeats the copy answers for it
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: *chart
    site/lab/child.yaml: |
      schema: x/Chart/v1
      metadata:
        name: child
        layeringDefinition: {layer: site, parentSelector: {id: chart}, actions: [{method: merge, path: .}]}
        substitutions: [{src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .tags}}]
      data: {}
  args: *move
  after: any
  says: ['site/lab/child.yaml:5 copies', only a document in a layer above]
  never_says: [declined, 'global/chart.yaml:8 copies', a new action]
  gets:
    lab:x/Chart/v1:chart: {data: {tags: {db: one, api: one}}}

- name: no replacement is written through a link
  setup: |
    mkdir -p global site/live
    ln -s live site/lab
    echo '{schema: deckhand/LayeringPolicy/v1, metadata: {name: p}, data: {layerOrder: [global, site]}}' > global/policy.yaml
    echo '{schema: pegleg/SiteDefinition/v1, metadata: {name: live}, data: {site_type: small}}' > site/live/site-definition.yaml
  files:
    global/versions.yaml: *versions
    global/chart.yaml: *chart
  args: *move
  after: any
  says: [is behind a link]
  gets: *both

- name: what Pegleg has encrypted is named as not seen
  setup: *site
  files:
    global/versions.yaml: *versions
    global/chart.yaml: *chart
    site/lab/chart.yaml: |
      schema: pegleg/PeglegManagedDocument/v1
      metadata: {name: chart}
      data:
        encrypted: {by: deploy}
        managedDocument:
          schema: x/Chart/v1
          metadata:
            name: chart
            replacement: true
            layeringDefinition: {layer: site, parentSelector: {id: chart}, actions: [{method: merge, path: .}]}
          data: ciphertext
  args: *move
  after: any
  says: ['Not seen: the data that Pegleg has encrypted in site/lab/chart.yaml']

# Both charts write into a map that they share, and the one that is rendered last wins.
- name: new replacements do not change the order in which documents are rendered unseen
  setup: *site
  files:
    global/versions.yaml: |
      {schema: x/Versions/v1, metadata: {name: versions}, data: {images: {api: one, auth: {user: u}}, f: F, d: D}}
    global/f.yaml: |
      schema: x/Chart/v1
      metadata:
        name: f
        layeringDefinition: {layer: global}
        substitutions:
        - {src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .tags}}
        - {src: {schema: x/Versions/v1, name: versions, path: .f}, dest: {path: .tags.auth.word}}
      data: {}
    type/small/d.yaml: |
      schema: x/Chart/v1
      metadata:
        name: d
        layeringDefinition: {layer: type}
        substitutions:
        - {src: {schema: x/Versions/v1, name: versions, path: .images}, dest: {path: .tags}}
        - {src: {schema: x/Versions/v1, name: versions, path: .d}, dest: {path: .tags.auth.word}}
      data: {}
  args: *move
  after: any
  says: ['`data:tags:auth:word` would be `D` instead of `F`']
  gets:
    lab:x/Chart/v1:d: {'data:tags:auth:word': F}
