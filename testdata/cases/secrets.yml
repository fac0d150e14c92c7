# What reports hide, and what they must keep readable. tests/cli/secrets.rs tries many more
# spellings and places in every format.

- name: a weak password is hidden at its key, and its user, key and folder stay
  files:
    classes/nova/db.yml: |
      parameters:
        nova:
          user: nova
          password: nova
          engine_of: nova
          log: /var/log/nova/api.log
          url: mysql://nova:${nova:password}@db/nova
          login: ${nova:password}
    nodes/n.yml: |
      classes: [nova.db]
  args: [mv, nova, compute, --dry-run, --format, json]
  says:
  - classes/nova/db.yml
  - '`nova` becomes `compute`'
  - '"user": "nova"'
  - '"engine_of": "nova"'
  - /var/log/nova/api.log
  - mysql://nova:<hidden>@db/nova
  - '"login": "<hidden>"'
  - '"password": "<hidden>"'

- name: the password `password` leaves keys of that name alone
  files:
    classes/a.yml: |
      parameters:
        # The password of the shop.
        db_password: password
        copy: ${db_password}
    nodes/n.yml: |
      classes: [a]
  args: [mv, db_password, password, --dry-run, --format, markdown]
  says: ['`db_password` becomes `password`', '# The password of the shop.', 'copy: ${password}', '+  password: <hidden>']
  never_says: [': password']

- name: a password that is a word is hidden alone, and not in a path or a longer name
  files:
    classes/a.yml: |
      parameters:
        app:
          password: marmalade  # as in the wiki: marmalade
          user: marmalade
          home: /srv/marmalade/data
          site: marmalade.example.org
          command: login --as admin marmalade
    nodes/n.yml: |
      classes: [a]
  args: [mv, app, 'shop:app', --dry-run]
  says: ['wiki: <hidden>', 'user: marmalade', /srv/marmalade/data, marmalade.example.org, 'admin <hidden>']
  never_says: ['password: marmalade', admin marmalade]

- name: a weak password stays hidden when it moves to a harmless name
  files:
    classes/a.yml: |
      parameters:
        password: nova
        service: nova
    nodes/n.yml: |
      classes: [a]
  rule:
  - {move: password, to: word}
  - {move: word, to: login}
  args: [migrate, --dry-run, --format, markdown]
  says: ['login: <hidden>', 'service: nova']
  never_says: ['login: nova', '`nova`']

- name: a weak password is hidden on the old line when it moves to a secret name
  files:
    classes/a.yml: |
      parameters:
        login: nova
    nodes/n.yml: |
      classes: [a]
  args: [mv, login, password, --dry-run]
  never_says: [nova]

- name: a weak password is hidden in the copy of a value that a read-only class has
  files:
    classes/vendor/db.yml: |
      parameters:
        password: nova
    classes/site.yml: |
      classes: [vendor.db]
    nodes/n.yml: |
      classes: [site]
  rule:
  - {move: password, to: login}
  args: [migrate, --dry-run, --read-only, classes/vendor]
  says: ['login: <hidden>']
  never_says: [nova]

- name: diff hides a weak password that a commit has renamed
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        password: nova
  setup: git init -q . && git add -A && git commit -qm start && sed -i s/password/login/ nodes/n.yml
  args: [diff]
  says: ['login: <hidden>']
  never_says: [nova]

- name: what a secret key reads through references or an alias is hidden, however weak
  files:
    classes/a.yml: |
      parameters:
        app:
          first: ${app:second}
          second: qzx
          shared: &shared wvj
          other: plain
          password: ${app:first}
          token: *shared
    nodes/n.yml: |
      classes: [a]
  args: [mv, app, 'site:values', --dry-run]
  says: ['other: plain', 'password: ${site:values:first}']
  never_says: [qzx, wvj]

- name: what a secret key reads through a computed path is hidden
  files:
    classes/a.yml: |
      parameters:
        stage: live
        store:
          live: quince-orchard-58
        password: ${store:${stage}}
        note: one
    nodes/n.yml: |
      classes: [a]
  rule:
  - {set: note, value: was quince-orchard-58}
  args: [migrate, --dry-run]
  says: [was <hidden>]
  never_says: [quince]

- name: paths, owners, hosts, flags and references below a key stay readable
  files:
    classes/a.yml: |
      parameters:
        site: north
        ssl:
          key: /etc/ssl/${site}.key
          key_file: private/shop.key
          key_url: https://mirror.example.org/public.gpg
          secret:
            owner: webshop
            mode: 384
            enabled: true
            peer: 10.0.0.7
            token: null
            password: '?{vault:shop/db}'
        security_monkey:
          image: monkey-7.1
    nodes/n.yml: |
      classes: [a]
  rule:
  - {move: ssl, to: 'web:ssl'}
  - {move: security_monkey, to: 'web:security_monkey'}
  args: [migrate, --dry-run]
  never_says: [hidden]

- name: a replacement in a long key does not hide that text in other values
  files:
    classes/a.yml: |
      parameters:
        ssh_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMadeUpForThisTest root@old.example.org
        host: old.example.org
    nodes/n.yml: |
      classes: [a]
  rule:
  - {replace: old.example.org, with: new.example.org}
  args: [migrate, --dry-run]
  says: ['in `host`, `old.example.org` is replaced by `new.example.org`', 'in `ssh_key`, `<hidden>` is replaced by `<hidden>`']
  never_says: [AAAAC3]

- name: a policy hides a weak password and names its key
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        password: password
        user: password
  rule:
  - {forbid: '*', values: [password]}
  args: [check, --format, concise]
  exit: [0, 1]
  says: ['`password` must not be `<hidden>`', '`user` must not be `password`']

- name: a policy shows the value when it is asked to
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        password: password
  rule:
  - {forbid: password, values: [password]}
  args: [check, --show-secrets]
  exit: [0, 1]
  says: ['`password` must not be `password`', 'password: password']

- name: a secret that reads as another number is hidden in both forms
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        pin_password: 0765
        umask: 0022
  args: [check]
  says: ['`0022` is read as the number 18', '`<hidden>` is read as the number <hidden>']
  never_says: ['0765', '501']

- name: a password that looks as if it had a reference in it is not quoted in part
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        password: x7${kq93jd82}p
  args: [check]
  exit: 1
  says: [is not defined]
  never_says: [kq93jd82]

- name: a mistyped reference under a secret key is shown
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        _param: {db_password: quince-orchard-58}
        password: $_param:db_password}
  args: [check]
  exit: 1
  says: ['`$_param:db_password}` is a malformed reference']

- name: the mark of a syntax error inside a secret covers what stands for it
  files:
    classes/a.yml: ''
    nodes/n.yml: "parameters:\r\n  clé_password: \"quince\\qorchard\"\r\n"
  args: [check]
  exit: 1
  says: ['clé_password: "<hidden>"', ────────]
  never_says: [quince, orchard]

- name: a line of a key that has lost its indentation is hidden
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        private_key: |
          TWFkZVVwRm9y
        VGhpc1Rlc3RPbmx5
        port: 80
  args: [check]
  exit: 1
  never_says: [VGhpc1]

- name: a document hides a secret that reads as a tag, and one that a template sets
  files:
    data.yml: |
      password: !quinceorchard58
      port: 80
    page.yml: |
      {% set db_password = "medlar-lane-23" %}
      port: 80
  rule:
  - {set: port, value: 81}
  args: [migrate, --dry-run, --documents, '*.yml', --format, markdown]
  says: ['password: <hidden>', 'db_password = "<hidden>"']
  never_says: [quince, medlar]

- name: a key that is commented out keeps its secret
  files:
    classes/a.yml: |
      parameters:
        # old_password: quince-orchard-58
        port: 80
    nodes/n.yml: |
      classes: [a]
  rule:
  - {set: port, value: 81}
  args: [migrate, --dry-run, --format, markdown]
  says: ['# old_password: <hidden>']

- name: a mistake in a rule does not show the secret that it sets
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters: {password: old}
    own/r.yml: |
      id: r
      steps:
      - {set: password, value: quince-orchard-58, pahts: nodes/**}
  args: [migrate, --rules, own]
  exit: 2
  says: ['{set: password, value: <hidden>, pahts: nodes/**}']

- name: the secret after thousands of others is hidden too
  files:
    classes/a.yml: |
      parameters: {note: one}
  setup: |
    mkdir nodes
    { echo 'classes: [a]'; echo 'parameters:'; for i in $(seq 3000); do echo "  password_$i: made-up-$i-x"; done; } > nodes/n.yml
  rule:
  - {set: note, value: made-up-1-x made-up-2999-x made-up-999-x}
  args: [migrate, --dry-run]
  says: ['note: <hidden> <hidden> <hidden>']

- name: the JSON of a migration has integers of any size
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        serial: 123456789012345678901234567890123456789012345
  rule:
  - {set: serial, value: 7}
  args: [migrate, --dry-run, --format, json]
  says: ['"before": 123456789012345678901234567890123456789012345,']

- name: the JSON of diff has integers of any size
  files:
    classes/a.yml: ''
    nodes/n.yml: |
      parameters:
        serial: 18446744073709551616
  setup: git init -q . && git add -A && git commit -qm start && sed -i s/616/617/ nodes/n.yml
  args: [diff, --format, json]
  says: ['"before": 18446744073709551616,', '"after": 18446744073709551617,']

- name: short and joined names of passwords count, and one that reads as a comment is hidden
  files:
    classes/a.yml: |
      parameters:
        ldap:
          rootpw: plum-tree-41
          bindpass: moss-hill-12
          Authorization: Bearer reed-pond-93
          password: #fernlake77
          bypass: open-gate-55
  args: [mv, ldap, 'app:ldap', --dry-run]
  says: [open-gate-55]
  never_says: [plum-tree-41, moss-hill-12, reed-pond-93, fernlake77]

- name: a tab sets an assigned secret apart as a space does
  args: [get, notes]
  files:
    classes/empty.yml: ''
    nodes/n.yml: |
      parameters:
        notes:
          colon: "password:\tZq1x9Wv7"
          equals: "password\t=\tZq2x9Wv7"
          quoted: "token='Zq3x9Wv7'\tvisible"
  says: [visible]
  never_says: [Zq1x9Wv7, Zq2x9Wv7, Zq3x9Wv7]

- name: a key that is a slip for a secret key is secret
  args: [check]
  files:
    classes/a.yml: 'parameters: {ntp: {password: a}}'
    classes/b.yml: 'parameters: {ntp: {password: b}}'
    classes/c.yml: 'parameters: {ntp: {password: c}}'
    classes/web.yml: |
      parameters:
        ntp:
          pasword: plum-tree-41
  says: ['did you mean `password`', 'pasword: <hidden>']
  never_says: [plum-tree-41]

- name: a parameter that is a slip for a secret one is secret
  args: [check]
  files:
    classes/db.yml: |
      parameters:
        _param:
          db_password: moss-hill-12
        db:
          login: ${_param:db_password}
    nodes/n.yml: |
      classes: [db]
      parameters:
        _param:
          db_pasword: plum-tree-41
  says: [misspelt-param, 'db_pasword: <hidden>']
  never_says: [plum-tree-41]

- name: a misspelt secret parameter is not shown beside the reference that it breaks
  args: [check]
  exit: 1
  files:
    classes/empty.yml: ''
    nodes/n.yml: |
      parameters:
        _param:
          db_pasword: plum-tree-41
        db:
          login: ${_param:db_password}
  says: [unresolved-reference]
  never_says: [plum-tree-41]
