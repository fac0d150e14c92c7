classes: [shop]
