# Edits to Deckhand's documents that the proof must accept or refuse. src/change/prove/tests.rs describes the fields.

- name: a moved key with a substitution that reads it
  files:
    reclint.yml: "documents: ['*.yaml']"
    versions.yaml: |
      {schema: x/K/v1, metadata: {name: versions}, data: {api: 1, db: 1}}
    chart.yaml: |
      schema: x/K/v1
      metadata: {name: chart, substitutions: [{src: {schema: x/K/v1, name: versions, path: .api}, dest: {path: .image}}]}
      data: {}
  step: "{move: 'data:api', to: 'data:server'}"
  keys: ["data:api"]
  right:
  - name: the path follows
    edit:
      versions.yaml: &moved |
        {schema: x/K/v1, metadata: {name: versions}, data: {server: 1, db: 1}}
      chart.yaml: |
        schema: x/K/v1
        metadata: {name: chart, substitutions: [{src: {schema: x/K/v1, name: versions, path: .server}, dest: {path: .image}}]}
        data: {}
  wrong:
  - name: the path stays
    edit:
      versions.yaml: *moved
    says: "would no longer find `data:api`"
  - name: the path goes elsewhere
    edit:
      versions.yaml: *moved
      chart.yaml: |
        schema: x/K/v1
        metadata: {name: chart, substitutions: [{src: {schema: x/K/v1, name: versions, path: .db}, dest: {path: .image}}]}
        data: {}
  - name: a substitution is added that keeps nothing
    edit:
      versions.yaml: *moved
      chart.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          substitutions:
          - {src: {schema: x/K/v1, name: versions, path: .server}, dest: {path: .image}}
          - {src: {schema: x/K/v1, name: versions, path: .server}, dest: {path: .more}}
        data: {}
  - name: the destination changes too
    edit:
      versions.yaml: *moved
      chart.yaml: |
        schema: x/K/v1
        metadata: {name: chart, substitutions: [{src: {schema: x/K/v1, name: versions, path: .server}, dest: {path: .other}}]}
        data: {}

- name: a moved key in a site, with an action that takes it and a copy of its block
  files:
    global/policy.yaml: |
      {schema: deckhand/LayeringPolicy/v1, metadata: {name: policy}, data: {layerOrder: [global, site]}}
    site/lab/site-definition.yaml: |
      {schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: small}}
    global/base.yaml: |
      schema: x/K/v1
      metadata: {name: base, labels: {k: v}, layeringDefinition: {layer: global}}
      data: {images: {api: 1, db: 2}}
    site/lab/child.yaml: |
      schema: x/K/v1
      metadata:
        name: child
        layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .images.api}]}
      data: {images: {api: 3}}
    site/lab/chart.yaml: |
      schema: x/Chart/v1
      metadata:
        name: chart
        substitutions:
        - {src: {schema: x/K/v1, name: child, path: .images}, dest: {path: .tags}}
      data: {}
  step: "{move: 'data:images:api', to: 'data:images:server'}"
  keys: ["data:images:api"]
  right:
  - name: the action follows, and the copy keeps its old name
    edit:
      global/base.yaml: &base |
        schema: x/K/v1
        metadata: {name: base, labels: {k: v}, layeringDefinition: {layer: global}}
        data: {images: {server: 1, db: 2}}
      site/lab/child.yaml: &child |
        schema: x/K/v1
        metadata:
          name: child
          layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .images.server}]}
        data: {images: {server: 3}}
      site/lab/chart.yaml: &chart |
        schema: x/Chart/v1
        metadata:
          name: chart
          substitutions:
          - {src: {schema: x/K/v1, name: child, path: .images}, dest: {path: .tags}}
          - {src: {schema: x/K/v1, name: child, path: .images.server}, dest: {path: .tags.api}}
        data: {}
  wrong:
  - name: the action stays
    edit:
      global/base.yaml: *base
      site/lab/child.yaml: |
        schema: x/K/v1
        metadata:
          name: child
          layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .images.api}]}
        data: {images: {server: 3}}
      site/lab/chart.yaml: *chart
  - name: the copy loses its old name
    edit:
      global/base.yaml: *base
      site/lab/child.yaml: *child
    says: "data:tags:api"
  - name: the copy gets the value of another document
    edit:
      global/base.yaml: *base
      site/lab/child.yaml: *child
      site/lab/chart.yaml: |
        schema: x/Chart/v1
        metadata:
          name: chart
          substitutions:
          - {src: {schema: x/K/v1, name: child, path: .images}, dest: {path: .tags}}
          - {src: {schema: x/K/v1, name: base, path: .images.server}, dest: {path: .tags.api}}
        data: {}

- name: a second name in a copy, after the move
  files:
    global/policy.yaml: |
      {schema: deckhand/LayeringPolicy/v1, metadata: {name: policy}, data: {layerOrder: [global, site]}}
    site/lab/site-definition.yaml: |
      {schema: pegleg/SiteDefinition/v1, metadata: {name: lab}, data: {site_type: small}}
    site/live/site-definition.yaml: |
      {schema: pegleg/SiteDefinition/v1, metadata: {name: live}, data: {site_type: small}}
    global/chart.yaml: |
      schema: x/K/v1
      metadata: {name: chart, labels: {k: v}, layeringDefinition: {layer: global}}
      data: {tags: {db: 1, server: 1, api: 1}}
    site/lab/chart.yaml: |
      schema: x/K/v1
      metadata:
        name: chart
        replacement: true
        layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .}]}
      data: {}
  reserved: [site/live/new.yaml, site/live/excepted.yaml]
  step: "{move: 'data:images:api', to: 'data:images:server', except: [site/live/excepted.yaml]}"
  gained:
    lab:x/K/v1:chart: ["data:tags:server"]
    live:x/K/v1:chart: ["data:tags:server"]
  keys: ["data:tags:server"]
  right:
  - name: a replacement deletes it
    edit:
      site/lab/chart.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          layeringDefinition:
            layer: site
            parentSelector: {k: v}
            actions: [{method: merge, path: .}, {method: delete, path: .tags.server}]
        data: {tags: {server: mark}}
  - name: a new replacement deletes it
    edit:
      site/live/new.yaml: &new |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          layeringDefinition:
            layer: site
            parentSelector: {k: v}
            actions: [{method: merge, path: .}, {method: delete, path: .tags.server}]
        data: {tags: {server: mark}}
  wrong:
  - name: the action takes another key with that value
    edit:
      site/live/new.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          layeringDefinition:
            layer: site
            parentSelector: {k: v}
            actions: [{method: delete, path: .tags.server}]
        data: {}
    says: "deletes `data:tags:db`"
  - name: the old name is deleted
    edit:
      site/lab/chart.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          layeringDefinition:
            layer: site
            parentSelector: {k: v}
            actions: [{method: merge, path: .}, {method: delete, path: .tags.api}]
        data: {tags: {api: mark}}
    says: "data:tags:api"
  - name: the placeholder stays
    edit:
      site/live/new.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          layeringDefinition:
            layer: site
            parentSelector: {k: v}
            actions: [{method: merge, path: .}]
        data: {tags: {server: mark}}
    says: "data:tags:server"
  - name: the new document is a child and no replacement
    edit:
      site/live/new.yaml: |
        schema: x/K/v1
        metadata:
          name: other
          layeringDefinition:
            layer: site
            parentSelector: {k: v}
            actions: [{method: merge, path: .}, {method: delete, path: .tags.server}]
        data: {tags: {server: mark}}
    says: "would not just replace"
  - name: a replacement gets another field
    edit:
      site/lab/chart.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          layeringDefinition:
            layer: site
            parentSelector: {k: v}
            actions: [{method: merge, path: .}, {method: delete, path: .tags.server}]
          storagePolicy: encrypted
        data: {tags: {server: mark}}
    says: "storagePolicy"
  - name: the step leaves the new file out
    edit:
      site/live/excepted.yaml: *new
    says: "may not edit"
  - name: the new replacement is stored in another way
    edit:
      site/live/new.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          storagePolicy: encrypted
          layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .}, {method: delete, path: .tags.server}]}
        data: {tags: {server: mark}}
    says: "another `storagePolicy`"
  - name: the new replacement has a new label
    edit:
      site/live/new.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          labels: {a: b}
          layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .}, {method: delete, path: .tags.server}]}
        data: {tags: {server: mark}}
    says: "new label"
  - name: a document that gets no replacement gets a label
    edit:
      site/lab/chart.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          labels: {a: b}
          layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .}, {method: delete, path: .tags.server}]}
        data: {tags: {server: mark}}
    says: "labels"
  - name: a new action deletes nothing
    edit:
      site/lab/chart.yaml: |
        schema: x/K/v1
        metadata:
          name: chart
          replacement: true
          layeringDefinition: {layer: site, parentSelector: {k: v}, actions: [{method: merge, path: .}, {method: merge, path: .tags.server}]}
        data: {tags: {server: 1}}
    says: "actions"
