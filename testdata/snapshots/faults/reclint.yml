read-only: [classes/vendor, classes/service]
