id: genesis-image
summary: The genesis node gets its own API server image
steps:
- move: data:images:apiserver
  to: data:images:kubernetes:apiserver
  when: {schema: promenade/Genesis/v1}
