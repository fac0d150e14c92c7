documents:
- '**/*.sls'
