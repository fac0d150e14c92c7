parameters:
  shop:
    =_metadata:
      multi_instance: true
    namespace: syn-${_instance}
    host: shop.${cluster:name}.example.org
    replicas: ${facts:workers::2}
    tz: UTC
    bucket: shop-${cloud:region}
