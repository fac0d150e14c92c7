read-only: [classes/vendor]
rules: [rules]
