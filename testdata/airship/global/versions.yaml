---
schema: acme/Versions/v1
metadata:
  schema: metadata/Document/v1
  name: versions
  storagePolicy: cleartext
  labels:
    name: versions-global
  layeringDefinition:
    abstract: false
    layer: global
data:
  images:
    shop:
      api: acme/shop-api:2.1  # also runs the migrations
      worker: acme/shop-worker:2.1
