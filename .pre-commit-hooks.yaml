# Each hook loads the whole model, so it must get all files in one call. pre-commit names no deleted
# file, link or submodule, so the hooks always run, and ask git for those. `--` keeps a file name
# from being taken for a flag, and `verbose` shows the warnings of a check that passes.
- id: reclint
  name: reclint
  description: Checks the changed files, and the nodes and classes that include them.
  entry: reclint check --pre-commit
  args: [--]
  language: rust
  types: [text]
  always_run: true
  require_serial: true
  verbose: true
- id: reclint-new
  name: reclint (new findings)
  description: Refuses the errors and warnings that the last commit did not have.
  entry: reclint check --since HEAD --pre-commit .
  args: [--deny-warnings]
  language: rust
  pass_filenames: false
  always_run: true
  require_serial: true
  verbose: true
- id: reclint-migrate
  name: reclint (migrate)
  description: Applies the default rules to the changed files, with proof.
  entry: reclint migrate --pre-commit
  args: [--]
  language: rust
  types: [text]
  always_run: true
  require_serial: true

# The same three, for a reclint that is already installed. They compile nothing.
- id: reclint-system
  name: reclint
  description: As `reclint`, with the installed program.
  entry: reclint check --pre-commit
  args: [--]
  language: system
  types: [text]
  always_run: true
  require_serial: true
  verbose: true
- id: reclint-new-system
  name: reclint (new findings)
  description: As `reclint-new`, with the installed program.
  entry: reclint check --since HEAD --pre-commit .
  args: [--deny-warnings]
  language: system
  pass_filenames: false
  always_run: true
  require_serial: true
  verbose: true
- id: reclint-migrate-system
  name: reclint (migrate)
  description: As `reclint-migrate`, with the installed program.
  entry: reclint migrate --pre-commit
  args: [--]
  language: system
  types: [text]
  always_run: true
  require_serial: true
