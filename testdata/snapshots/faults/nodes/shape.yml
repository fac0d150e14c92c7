classes: base
