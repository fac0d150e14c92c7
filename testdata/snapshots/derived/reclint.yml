read-only: [classes/system]
