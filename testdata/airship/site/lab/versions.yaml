---
schema: acme/Versions/v1
metadata:
  schema: metadata/Document/v1
  name: versions
  storagePolicy: cleartext
  replacement: true
  layeringDefinition:
    abstract: false
    layer: site
    parentSelector:
      name: versions-global
    actions:
      - method: merge
        path: .images.shop.api
data:
  images:
    shop:
      api: acme/shop-api:2.2-rc1
