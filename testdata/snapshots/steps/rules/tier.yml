id: tier
severity: warning
steps:
- {set: tier, value: gold, when: {site: north}}
