classes: [loop.a]
