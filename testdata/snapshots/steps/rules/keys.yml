id: keys
summary: Keys move to the new schema
notice: Upgrade the <ntp> formula first.
steps:
- {move: 'ntp:server', to: 'ntp:servers', wrap: list}
- {move: 'app:log_*', to: 'app:log:$1'}
- {move: 'cache:backend', to: cache, spread: enabled}
- {remove: '**:legacy_mode'}
- {move-class: site.db, to: site.database}
tests:
- name: a server becomes a list
  before: {classes/a.yml: 'parameters: {ntp: {server: pool}}'}
  after: {classes/a.yml: 'parameters: {ntp: {servers: [pool]}}'}
- name: a test that fails
  findings: 3
  before: {classes/a.yml: "parameters:\n  legacy_mode: true\n  port: 80\n"}
