---
schema: deckhand/LayeringPolicy/v1
metadata:
  schema: metadata/Control/v1
  name: layers
data:
  layerOrder: [global, type, site]
