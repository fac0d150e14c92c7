# No formula reads the keys that end in `_unread`, nor those with a comment.
parameters:
  shop:
    _support:
      monitor:
        enabled: true
    common:
      zone: north
      zone_unread: south
    client:
      enabled: true
      retries: 5
      token: abc
      old_token: def
      login:
        user: ann
        login_unread: x
      client_unread: x
    server:
      enabled: true
      version: 1.2
      prot: 8081 # port
      backlog: 64 # tuning:backlog
      domain: example.org
      tuning:
        keepalive: 30
        tuning_unread: 1
      log:
        level_test: debug
        log_unread: x
      peers:
      - host: a.${shop:server:domain}
        active: true
        peer_unread: x
      - host: b
        active: false
      store:
        main:
          engine: disk
          path: /srv/shop
          store_unread: x
        archive:
          engine: s3
          bucket: old
      site:
        front:
          host: shop.example.org
          site_unread:
            below: x
          limits:
            rate: 10
            limits_unread: 1
          tls:
            key: not-a-key
            tls_unread: x
      plugins:
        cart:
          anything: goes
      backup:
        folder: /srv/backup
        backup_unread: x
      health:
        url: /health
        health_unread: x
