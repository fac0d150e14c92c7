parameters:
  app:
    legacy_mode: false
