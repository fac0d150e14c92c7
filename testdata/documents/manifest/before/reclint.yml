rules:
- rules
documents:
- '*.manifest.yml'
