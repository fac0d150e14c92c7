classes:
- vendor.time
- common
parameters:
  site: south
  release: ocata
  ntp:
    server: '10.0.0.1'  # in the rack
  cache: {backend: memcached}
