classes: [web]
parameters: {n: 1}
