classes:
- system.web
parameters:
  _param:
    web_root: /srv
