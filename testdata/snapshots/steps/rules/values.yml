id: values
severity: warning
steps:
- {set: release, from: pike, value: queens}
- {set: 'app:admin_password', value: another-secret}
- {set: 'app:jobs:[name=db]:count', value: 2}
- {add: timezone, value: UTC, paths: classes/site}
- {replace: old.example.org, with: new.example.org}
- {replace-include: vendor.ntpd, with: vendor.chrony}
- {add-include: vendor.monitor, after: vendor.time}
- {remove-include: vendor.agent}
