classes: [site.south]
