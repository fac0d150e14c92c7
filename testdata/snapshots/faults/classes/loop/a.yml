classes: [loop.b]
