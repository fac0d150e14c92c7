classes:
- vendor.time
- common
- site.db
parameters:
  site: north
  release: pike
  repo: http://old.example.org/north
  motd: level ${app:log_level}
