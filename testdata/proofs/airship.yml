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
