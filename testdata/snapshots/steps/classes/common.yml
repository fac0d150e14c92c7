classes:
- vendor.ntpd
- vendor.agent
parameters:
  # the cache of every site
  cache:
    backend: redis
  app:
    legacy_mode: true  # until the upgrade
    log_level: info
    debug: true
    admin_password: example-secret
    jobs:
    - {name: web, count: 1}
    - {name: db, count: 1}
  tier: basic
