rules:
- rules
documents:
- '{{cookiecutter.name}}/**/*.yml'
