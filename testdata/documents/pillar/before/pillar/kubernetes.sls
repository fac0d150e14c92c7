# The edge site has no reclass model.
kubernetes:
  common:
    network:
      engine: none
  pool:
    enabled: true
    network:
      engine: flannel  # no BGP here
      mtu: 1400
