parameters:
  db: {port: 3306}
