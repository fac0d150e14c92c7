id: kubo-release
summary: All deployments run one kubo release
steps:
- set: releases:[name=kubo]:version
  value: 0.17.0
