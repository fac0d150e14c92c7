rules:
- rules
documents:
- '*.json'
