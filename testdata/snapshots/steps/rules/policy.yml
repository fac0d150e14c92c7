id: policy
summary: What every site must keep to
steps:
- {forbid: '**:debug', values: [true]}
- {require: owner, message: name a team}
- {allow: release, pattern: pike|queens}
