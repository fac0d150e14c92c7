classes: [cluster.green, service.ntp]
