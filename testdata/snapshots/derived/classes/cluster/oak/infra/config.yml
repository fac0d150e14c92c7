parameters:
  _param:
    subnet: 10.4.0
  reclass:
    storage:
      node:
        web:
          name: web01
          classes:
          - cluster.oak.web
          params:
            address: ${_param:subnet}.11
        bare:
          name: web02
          classes:
          - system.web
        lost:
          name: log01
          classes:
          - cluster.oak.web
          - cluster.oak.logs
          params:
            address: ${_param:subnet}.12
        db:
          name: db01
          classes:
          - system.db
          params:
            peers: b
