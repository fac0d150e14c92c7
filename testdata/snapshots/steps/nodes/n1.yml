classes: [site.north]
