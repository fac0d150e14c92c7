classes: [web]
parameters: {n: 2}
