id: plugin-variable
summary: The template variable sdn is now called plugin
steps:
- replace: cookiecutter.sdn
  with: cookiecutter.plugin
