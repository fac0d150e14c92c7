rules:
- rules
documents:
- 'site/*.yaml'
