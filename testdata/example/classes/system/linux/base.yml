applications:
- linux
parameters:
  _param:
    ntp_server: ntp.example.org
  linux:
    system:
      timezone: UTC
      time_sources:
      - ${_param:ntp_server}
    network:
      address: ${_param:node_address}
