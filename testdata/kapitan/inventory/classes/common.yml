parameters:
  kapitan:
    vars:
      target: ${_reclass_:name:full}
    compile:
    - input_type: jinja2
      input_paths: [templates/config]
      output_path: config
  files:
    mode: 0640 # reclint: ignore[yaml-typing]
