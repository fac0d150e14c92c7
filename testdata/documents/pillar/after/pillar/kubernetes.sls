# The edge site has no reclass model.
kubernetes:
  pool:
    enabled: true
    network:
      cnis:
      - flannel  # no BGP here
      mtu: 1400
