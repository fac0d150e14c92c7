id: commodore-deprecated-parameters
summary: References to the parameters that Commodore has removed read their successors
ecosystems: [commodore]
explanation: |
  Commodore refuses a class that has one of these four references, in a value or in an include.
  The tenant is now `cluster:tenant`, and the cloud, the region and the distribution are facts.
steps:
- replace: ${customer:name}
  with: ${cluster:tenant}
  includes: true
- replace: ${cloud:provider}
  with: ${facts:cloud}
  includes: true
- replace: ${cloud:region}
  with: ${facts:region}
  includes: true
- replace: ${cluster:dist}
  with: ${facts:distribution}
  includes: true
tests:
- name: values and includes
  before:
    inventory/targets/cluster.yml: 'classes: [params.cluster, global.commodore]'
    inventory/classes/params/cluster.yml: |
      parameters:
        cluster: {tenant: t-blue}
        facts: {cloud: acme, region: west, distribution: k3s}
    inventory/classes/global/acme.yml: ''
    inventory/classes/global/commodore.yml: |
      classes:
      - global.${cloud:provider}
      parameters:
        bucket: ${customer:name}-${cloud:region}
        flavour: ${cluster:dist}
  after:
    inventory/classes/global/commodore.yml: |
      classes:
      - global.${facts:cloud}
      parameters:
        bucket: ${cluster:tenant}-${facts:region}
        flavour: ${facts:distribution}
