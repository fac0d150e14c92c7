classes: [bsae]
