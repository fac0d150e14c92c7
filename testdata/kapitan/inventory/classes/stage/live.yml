parameters:
  domain: example.org
  debug: no
