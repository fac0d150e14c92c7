parameters:
  domain: test.example.org
  debug: yes
