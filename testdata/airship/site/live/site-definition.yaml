---
schema: pegleg/SiteDefinition/v1
metadata:
  schema: metadata/Document/v1
  name: live
  storagePolicy: cleartext
  layeringDefinition:
    abstract: false
    layer: site
data:
  site_type: small
