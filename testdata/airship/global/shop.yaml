---
schema: acme/Chart/v1
metadata:
  schema: metadata/Document/v1
  name: shop-base
  storagePolicy: cleartext
  labels:
    chart: shop
  layeringDefinition:
    abstract: true
    layer: global
  substitutions:
    - src:
        schema: acme/Versions/v1
        name: versions
        path: .images.shop.api
      dest:
        path: .values.image
    - src:
        schema: deckhand/Passphrase/v1
        name: shop-db
        path: .
      dest:
        path: .values.database
        pattern: DB_PASSPHRASE
    - src:
        schema: deckhand/Certificate/v1
        name: shop-tls
        path: .
      dest:
        path: .values.tls.certificate
data:
  values:
    replicas: 3
    database: postgres://shop:DB_PASSPHRASE@db/shop
    monitoring:
      interval: 30s
