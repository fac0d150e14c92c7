parameters:
  domain: www.${domain}
