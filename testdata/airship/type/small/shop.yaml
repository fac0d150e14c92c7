---
schema: acme/Chart/v1
metadata:
  schema: metadata/Document/v1
  name: shop
  storagePolicy: cleartext
  layeringDefinition:
    abstract: false
    layer: type
    parentSelector:
      chart: shop
    actions:
      - method: merge
        path: .
      - method: delete
        path: .values.monitoring
data:
  values:
    replicas: 1
