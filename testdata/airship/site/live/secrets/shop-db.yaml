---
schema: deckhand/Passphrase/v1
metadata:
  schema: metadata/Document/v1
  name: shop-db
  storagePolicy: cleartext
  layeringDefinition:
    abstract: false
    layer: site
data: live-Medlar-87
