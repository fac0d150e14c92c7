# Each hook loads the whole model, so it must get all files in one call.
- id: reclint
  name: reclint
  description: Checks the given files, and the nodes and classes that include them.
  entry: reclint check
  language: rust
  types: [text]
  require_serial: true
- id: reclint-new
  name: reclint (new findings)
  description: Reports only what the last commit did not have, also when a file is deleted.
  entry: reclint check --since HEAD
  language: rust
  pass_filenames: false
  always_run: true
  require_serial: true
- id: reclint-migrate
  name: reclint (migrate)
  description: Applies the default rules to the given files, with proof.
  entry: reclint migrate
  language: rust
  types: [text]
  require_serial: true
