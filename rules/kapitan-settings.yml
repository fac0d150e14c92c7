id: kapitan-settings
summary: What Kapitan reads under parameters.kapitan must have the form that it expects
ecosystems: [kapitan, commodore]
severity: warning
explanation: |
  Kapitan checks `compile`, `dependencies`, `labels` and `secrets` when it loads an inventory,
  and stops at a key or a type that it does not know. It looks a target's parameters up by
  `vars:target`, so that must be the target's name. The form is that of Kapitan 0.36.
steps:
- allow: kapitan:vars:target
  same-as: _reclass_:name:full
- schema: kapitan
  type: [object, 'null']
  properties:
    vars:
      type: object
      properties:
        target: &text {type: [string, 'null']}
    labels: {type: object, additionalProperties: {type: string}}
    validate: {type: array, items: {type: object}}
    secrets:
      type: [object, 'null']
      additionalProperties: false
      properties:
        gpg:
          type: [object, 'null']
          additionalProperties: false
          properties:
            recipients: {type: array, items: {type: object, additionalProperties: {type: string}}}
        awskms: &kms {type: [object, 'null'], required: [key], additionalProperties: false, properties: {key: {type: string}}}
        gkms: *kms
        azkms: *kms
        vaultkv: {type: [object, 'null'], properties: {engine: {enum: [kv, kv-v2]}}}
        vaulttransit: {type: [object, 'null'], properties: {engine: {enum: [transit]}}}
    compile:
      type: array
      items:
        type: object
        required: [input_type, input_paths]
        properties:
          input_type: {enum: [jsonnet, jinja2, helm, kadet, copy, remove, external, kustomize, cuelang]}
          input_paths: {type: array, items: {type: string}}
          input_params: {type: object}
          name: *text
          # Kapitan takes these words and numbers for true and false.
          prune: &flag
            if: {anyOf: [{enum: [0, 1]}, {type: string, pattern: '(?i)^(true|false|yes|no|on|off|[01tfyn])$'}]}
            else: {type: [boolean, 'null']}
          ignore_missing: *flag
          continue_on_compile_error: *flag
        allOf:
        - if: {properties: {input_type: {const: jinja2}}}
          then: {properties: {output_type: {enum: [json, yaml, yml, plain, toml, auto, null]}}}
          else: {properties: {output_type: {enum: [json, yaml, yml, plain, toml, auto]}}}
        - if: {properties: {input_type: {const: remove}}}
          else: {required: [output_path], properties: {output_path: {type: string}}}
        - if: {required: [input_type], properties: {input_type: {enum: [jsonnet, copy, remove]}}}
          then:
            additionalProperties: false
            properties: &input
              {name: {}, input_type: {}, input_paths: {}, input_params: {}, output_path: {},
               output_type: {}, continue_on_compile_error: {}, ignore_missing: {}, prune: {}}
        - if: {required: [input_type], properties: {input_type: {const: jinja2}}}
          then:
            additionalProperties: false
            properties: {<<: *input, suffix_remove: *flag, suffix_stripped: *text}
        - if: {required: [input_type], properties: {input_type: {const: helm}}}
          then:
            additionalProperties: false
            properties:
              <<: *input
              helm_params: {type: object}
              helm_values: &map {type: [object, 'null']}
              helm_values_files: {type: [array, 'null'], items: {type: string}}
              helm_path: *text
              kube_version: *text
        - if: {required: [input_type], properties: {input_type: {const: kadet}}}
          then:
            additionalProperties: false
            properties: {<<: *input, input_value: *map}
        - if: {required: [input_type], properties: {input_type: {const: external}}}
          then:
            additionalProperties: false
            properties:
              <<: *input
              env_vars: {type: object, additionalProperties: {type: string}}
              args: {type: array, items: {type: string}}
        - if: {required: [input_type], properties: {input_type: {const: kustomize}}}
          then:
            additionalProperties: false
            properties: {<<: *input, namespace: *text, patches: *map, patches_strategic: *map, patches_json: *map}
        - if: {required: [input_type], properties: {input_type: {const: cuelang}}}
          then:
            additionalProperties: false
            properties: {<<: *input, input: *map, input_fill_path: *text, output_yield_path: *text, output_filename: *text}
    dependencies:
      type: [array, 'null']
      items:
        type: object
        required: [type, source, output_path]
        properties:
          type: {enum: [helm, http, https, git, oci]}
          source: {type: string}
          output_path: {type: string}
        allOf:
        - if: {required: [type], properties: {type: {enum: [http, https]}}}
          then:
            additionalProperties: false
            properties:
              <<: &dependency {type: {}, source: {}, output_path: {}, force_fetch: *flag}
              unpack: *flag
        - if: {required: [type], properties: {type: {const: helm}}}
          then:
            required: [chart_name]
            additionalProperties: false
            properties: {<<: *dependency, chart_name: {type: string}, version: *text, helm_path: *text}
        - if: {required: [type], properties: {type: {const: git}}}
          then:
            additionalProperties: false
            properties: {<<: *dependency, ref: *text, subdir: *text, submodules: *flag}
        - if: {required: [type], properties: {type: {const: oci}}}
          then:
            additionalProperties: false
            properties:
              <<: *dependency
              source: {pattern: '^(?!(https?|oci)://)'}
              subpath: *text
              media_type: {type: [string, 'null'], pattern: /}
              insecure: *flag
              tls_verify: {}
tests:
- name: an input type that does not exist, and a dependency with no source
  findings: 2
  before:
    inventory/targets/shop.yml: |
      parameters:
        kapitan:
          vars: {target: shop}
          compile:
          - {input_type: jinja, input_paths: [templates], output_path: docs}
          dependencies:
          - {type: https, output_path: lib}
- name: the name of another target, and a key of another input type
  findings: 2
  before:
    inventory/targets/shop.yml: |
      parameters:
        kapitan:
          vars: {target: mail}
          compile:
          - {input_type: jsonnet, input_paths: [main.jsonnet], output_path: ., helm_values: {}}
- name: a recipient that is no map, a flag that is none, and a URL for a registry's name
  findings: 3
  before:
    inventory/targets/shop.yml: |
      parameters:
        kapitan:
          secrets: {gpg: {recipients: [ops@example.org]}}
          compile:
          - {input_type: kadet, input_paths: [shop], output_path: ., prune: maybe}
          dependencies:
          - {type: oci, source: 'oci://registry.example.org/shop', output_path: lib}
- name: a flag may be a word, and the name of the target null
  findings: 0
  before:
    inventory/targets/shop.yml: |
      parameters:
        kapitan:
          vars: {target: null}
          compile:
          - {input_type: jinja2, input_paths: [docs], output_path: ., output_type: null, prune: 'No'}
- name: remove needs no output path
  findings: 0
  before:
    inventory/targets/shop.yml: |
      parameters:
        kapitan:
          vars: {target: shop}
          compile:
          - {input_type: remove, input_paths: [docs/old.md]}
