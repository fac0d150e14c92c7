applications:
- salt
- reclass
parameters:
  reclass:
    storage:
      node:
        control01:
          name: ctl01
          classes:
          - cluster.${_param:cluster_name}.kubernetes.control
          params:
            node_address: ${_param:subnet}.11
        workers:
          name: cmp<<count>>
          classes:
          - cluster.${_param:cluster_name}.kubernetes.compute
          repeat:
            count: 2
            start: 1
            digits: 2
            params:
              node_address:
                value: ${_param:subnet}.<<count>>
                start: 101
