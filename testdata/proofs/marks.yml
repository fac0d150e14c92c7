# Edits whose data is right, and whose comments, tags, anchors or aliases may not be.
# src/change/prove/tests.rs describes the fields.

- name: a key with comments moves
  files:
    classes/a.yml: |
      parameters:
        # above
        old: 1  # beside
        other: 'x # no comment'
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: they move along
    edit:
      classes/a.yml: |
        parameters:
          other: 'x # no comment'
          # above
          new: 1  # beside
  - name: both stand above the key
    edit:
      classes/a.yml: |
        parameters:
          # above
          # beside
          new: 1
          other: 'x # no comment'
  wrong:
  - name: the one above is lost
    edit:
      classes/a.yml: |
        parameters:
          new: 1  # beside
          other: 'x # no comment'
    says: the comment on line 2 would be lost
  - name: the one beside is lost
    edit:
      classes/a.yml: |
        parameters:
          # above
          new: 1
          other: 'x # no comment'
    says: the comment on line 3 would be lost
  - name: one stays behind, above the next key
    edit:
      classes/a.yml: |
        parameters:
          # above
          other: 'x # no comment'
          new: 1  # beside
    says: the comment on line 2 would end up at another key
  - name: a blank line parts one from its key
    edit:
      classes/a.yml: |
        parameters:
          # above

          new: 1  # beside
          other: 'x # no comment'
    says: the comment on line 2 would end up at another key
  - name: one gets another column
    edit:
      classes/a.yml: |
        parameters:
            # above
          new: 1  # beside
          other: 'x # no comment'
    says: the comment on line 2 would end up at another key

- name: two keys have the same comment
  files:
    classes/a.yml: |
      parameters:
        old: 1  # why
        other: 2  # why
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: each keeps its own
    edit:
      classes/a.yml: |
        parameters:
          other: 2  # why
          new: 1  # why
  wrong:
  - name: one of the two is lost
    edit:
      classes/a.yml: |
        parameters:
          other: 2  # why
          new: 1
    says: the comment on line 2 would be lost
  - name: one key gets both
    edit:
      classes/a.yml: |
        parameters:
          other: 2
          # why
          new: 1  # why
    says: the comment on line 3 would end up at another key

- name: a block moves
  files:
    classes/a.yml: |
      parameters:
        old:
          a: 1  # of a
          # of nobody

          b: |  # of b
            # text
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: all stays inside it
    edit:
      classes/a.yml: |
        parameters:
          new:
            a: 1  # of a
            # of nobody

            b: |  # of b
              # text
  wrong:
  - name: two comments change places
    edit:
      classes/a.yml: |
        parameters:
          new:
            a: 1  # of b
            # of nobody

            b: |  # of a
              # text
    says: the comment on line 3 would end up at another key
  - name: the one of nobody is lost
    edit:
      classes/a.yml: |
        parameters:
          new:
            a: 1  # of a
            b: |  # of b
              # text
    says: the comment on line 4 would be lost
  - name: the one after the bar is lost
    edit:
      classes/a.yml: |
        parameters:
          new:
            a: 1  # of a
            # of nobody

            b: |
              # text
    says: the comment on line 6 would be lost

- name: a move empties a parent
  files:
    classes/a.yml: |
      parameters:
        # opened by hand
        web:
          port: 80
        debug: false
  step: '{move: "web:port", to: "http:port"}'
  keys: ['web:port']
  right:
  - name: its comment goes to the new key
    edit:
      classes/a.yml: |
        parameters:
          debug: false
          http:
            # opened by hand
            port: 80
  - name: its comment goes to the new parent
    edit:
      classes/a.yml: |
        parameters:
          debug: false
          # opened by hand
          http:
            port: 80
  wrong:
  - name: its comment lands on the next key
    edit:
      classes/a.yml: |
        parameters:
          # opened by hand
          debug: false
          http:
            port: 80
    says: the comment on line 2 would end up at another key
  - name: its comment is lost
    edit:
      classes/a.yml: |
        parameters:
          debug: false
          http:
            port: 80
    says: the comment on line 2 would be lost

- name: a move empties a parent, beside the new one
  files:
    classes/a.yml: |
      parameters:
        # opened by hand
        web:
          port: 80
        http:
          host: a
  step: '{move: "web:port", to: "http:port"}'
  keys: ['web:port']
  right:
  - name: its comment goes to the parent that is there
    edit:
      classes/a.yml: |
        parameters:
          # opened by hand
          http:
            port: 80
            host: a
  wrong:
  - name: its comment lands on a key in there
    edit:
      classes/a.yml: |
        parameters:
          http:
            port: 80
            # opened by hand
            host: a
    says: would end up at another key

- name: a value is wrapped
  files:
    classes/a.yml: |
      parameters:
        old: !!str 1  # why
  step: '{move: old, to: new, wrap: list}'
  keys: [old]
  right:
  - name: its tag and its comment stay with it
    edit:
      classes/a.yml: |
        parameters:
          new:
          - !!str 1  # why
  wrong:
  - name: its tag gives way to quotes
    edit:
      classes/a.yml: |
        parameters:
          new:
          - '1'  # why
    says: the tag on line 2 would be lost

- name: a value is mapped
  files:
    classes/a.yml: |
      parameters:
        old: !!str a  # why
  step: '{move: old, to: new, map: {a: b}}'
  keys: [old]
  right:
  - name: its tag goes with the old value
    edit:
      classes/a.yml: |
        parameters:
          new: b  # why
  wrong:
  - name: its comment goes too
    edit:
      classes/a.yml: |
        parameters:
          new: b
    says: the comment on line 2 would be lost

- name: a value meets its equal
  files:
    classes/a.yml: |
      parameters:
        old: !!str a  # why
        new: a
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: the one that is there stays, and gets the comment
    edit:
      classes/a.yml: |
        parameters:
          # why
          new: a
  wrong:
  - name: the comment is lost
    edit:
      classes/a.yml: |
        parameters:
          new: a
    says: the comment on line 2 would be lost

- name: an anchor and an alias move
  files:
    classes/a.yml: |
      parameters:
        old:
          a: &x [1]
          b: *x
          c: &unused
            d: 1
  step: '{move: "old:*", to: "new:$1"}'
  keys: ['old:a', 'old:b', 'old:c']
  right:
  - name: all stay as they are written
    edit:
      classes/a.yml: |
        parameters:
          new: {a: &x [1], b: *x, c: &unused {d: 1}}
  wrong:
  - name: the alias is written out
    edit:
      classes/a.yml: |
        parameters:
          new: {a: &x [1], b: [1], c: &unused {d: 1}}
    says: the alias on line 4 would be lost
  - name: the unused anchor goes
    edit:
      classes/a.yml: |
        parameters:
          new: {a: &x [1], b: *x, c: {d: 1}}
    says: the anchor on line 5 would be lost

- name: a key beside the step has a tag
  files:
    classes/a.yml: |
      parameters:
        old: 1
        other: !!str a
  step: '{remove: old}'
  keys: [old]
  right:
  - name: it keeps it
    edit:
      classes/a.yml: |
        parameters:
          other: !!str a
  wrong:
  - name: it loses it
    edit:
      classes/a.yml: |
        parameters:
          other: a
    says: the tag on line 3 would be lost

- name: a key with comments is removed
  files:
    classes/a.yml: |
      # of the file
      parameters:
        # of old
        old:
          a: 1
          # inside old

        # of other
        other: 2
        # at the end
  step: '{remove: old}'
  keys: [old]
  right:
  - name: they go with it
    edit:
      classes/a.yml: |
        # of the file
        parameters:
          # of other
          other: 2
          # at the end
  wrong:
  - name: one lands on the next key
    edit:
      classes/a.yml: |
        # of the file
        parameters:
          # of old
          # of other
          other: 2
          # at the end
    says: the comment on line 3 would end up at another key
  - name: that of the next key goes too
    edit:
      classes/a.yml: |
        # of the file
        parameters:
          other: 2
          # at the end
    says: the comment on line 8 would be lost
  - name: that of the file goes too
    edit:
      classes/a.yml: |
        parameters:
          # of other
          other: 2
          # at the end
    says: the comment on line 1 would be lost
  - name: the one at the end goes too
    edit:
      classes/a.yml: |
        # of the file
        parameters:
          # of other
          other: 2
    says: the comment on line 10 would be lost

- name: the first key of a file is removed
  files:
    classes/a.yml: |
      parameters:
        old: 1
      # of classes
      classes: []
  step: '{remove: old}'
  keys: [old]
  right:
  - name: the comment of the next one is now at the top
    edit:
      classes/a.yml: |
        # of classes
        classes: []

- name: a key leaves a flow map
  files:
    classes/a.yml: |
      parameters:
        web: {port: 80, old: 1}  # of web
        db: {
          port: 1
        }  # of db
  step: '{remove: "web:old"}'
  keys: ['web:old']
  right:
  - name: the comments stay with the maps
    edit:
      classes/a.yml: |
        parameters:
          web: {port: 80}  # of web
          db: {port: 1}  # of db
  wrong:
  - name: the comment goes with the last key of the line
    edit:
      classes/a.yml: |
        parameters:
          web: {port: 80}
          db: {
            port: 1
          }  # of db
    says: the comment on line 2 would be lost
  - name: the one after a bracket goes to another map
    edit:
      classes/a.yml: |
        parameters:
          # of db
          web: {port: 80}  # of web
          db: {port: 1}
    says: the comment on line 5 would end up at another key

- name: an item that is a map is removed
  files:
    classes/a.yml: |
      parameters:
        users:
        - name: ann  # of ann
        -  # of bob
          name: bob
  step: '{remove: "users:[name=bob]"}'
  keys: ['users:1']
  right:
  - name: its comment goes with it
    edit:
      classes/a.yml: |
        parameters:
          users:
          - name: ann  # of ann
  wrong:
  - name: that of the other item goes
    edit:
      classes/a.yml: |
        parameters:
          users:
          - name: ann
    says: the comment on line 3 would be lost

- name: a list is set
  files:
    classes/a.yml: |
      parameters:
        hosts: !!seq  # of hosts
        - a  # of a
        - b  # of b
  step: '{set: hosts, value: [a, c]}'
  keys: [hosts]
  right:
  - name: an item that stays keeps its comment
    edit:
      classes/a.yml: |
        parameters:
          hosts:  # of hosts
          - a  # of a
          - c
  wrong:
  - name: an item that stays loses its comment
    edit:
      classes/a.yml: |
        parameters:
          hosts:  # of hosts
          - a
          - c
    says: the comment on line 3 would be lost
  - name: the key loses its comment
    edit:
      classes/a.yml: |
        parameters:
          hosts:
          - a  # of a
          - c
    says: the comment on line 2 would be lost
  - name: an item gets the comment of one that goes
    edit:
      classes/a.yml: |
        parameters:
          hosts:  # of hosts
          # of b
          - a  # of a
          - c
    says: the comment on line 4 would end up at another key

- name: a list of maps is set
  files:
    classes/a.yml: |
      parameters:
        users:
        - name: ann  # of ann
  step: '{set: users, value: [{name: bob}]}'
  keys: [users]
  right:
  - name: the comment goes with its item
    edit:
      classes/a.yml: |
        parameters:
          users:
          - name: bob

- name: an item gets another text
  files:
    classes/a.yml: |
      parameters:
        hosts:
        - old  # why
        port: 80
  step: '{replace: old, with: new}'
  keys: ['hosts:0']
  right:
  - name: it keeps its comment
    edit:
      classes/a.yml: |
        parameters:
          hosts:
          - new  # why
          port: 80
  wrong:
  - name: it loses its comment
    edit:
      classes/a.yml: |
        parameters:
          hosts:
          - new
          port: 80
    says: the comment on line 3 would be lost
  - name: its comment goes to another key
    edit:
      classes/a.yml: |
        parameters:
          hosts:
          - new
          port: 80  # why
    says: the comment on line 3 would end up at another key

- name: an include is removed
  files:
    classes/b.yml: ''
    classes/c.yml: ''
    classes/a.yml: |
      classes:
      # of b
      - b
      - c
  step: '{remove-include: b}'
  keys: [classes]
  right:
  - name: its comment goes with it
    edit:
      classes/a.yml: |
        classes:
        - c
  wrong:
  - name: its comment lands on the next include
    edit:
      classes/a.yml: |
        classes:
        # of b
        - c
    says: the comment on line 2 would end up at another key

- name: an include becomes one that is listed
  files:
    classes/b.yml: ''
    classes/c.yml: ''
    classes/a.yml: |
      classes:
      - c
      - b  # of b
  step: '{replace-include: b, with: c}'
  keys: [classes]
  right:
  - name: that one gets its comment
    edit:
      classes/a.yml: |
        classes:
        # of b
        - c
  wrong:
  - name: its comment is lost
    edit:
      classes/a.yml: |
        classes:
        - c
    says: the comment on line 3 would be lost

- name: a duplicate is fixed
  files:
    classes/a.yml: |
      parameters:
        port: 80  # first
        port: 80  # second
  keys: [port]
  right:
  - name: the other copy gets its comment
    edit:
      classes/a.yml: |
        parameters:
          # first
          port: 80  # second
  wrong:
  - name: its comment is lost
    edit:
      classes/a.yml: |
        parameters:
          port: 80  # second
    says: the comment on line 2 would be lost

- name: a key has an anchor of its own
  files:
    classes/a.yml: |
      parameters:
        &name old: 1
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it keeps it
    edit:
      classes/a.yml: |
        parameters:
          &name new: 1
  wrong:
  - name: it loses it
    edit:
      classes/a.yml: |
        parameters:
          new: 1
    says: the anchor on line 2 would be lost

- name: a string holds a hash sign
  files:
    classes/a.yml: |
      parameters:
        old: 'a # b'  # why
        x: 1
  step: '{set: old, value: c}'
  keys: [old]
  right:
  - name: the string is replaced
    edit:
      classes/a.yml: |
        parameters:
          old: c  # why
          x: 1
  wrong:
  - name: the comment after it goes too
    edit:
      classes/a.yml: |
        parameters:
          old: c
          x: 1
    says: the comment on line 2 would be lost

- name: a key holds a hash sign
  files:
    classes/a.yml: |
      parameters:
        'a # b': 1
        x: 1
  step: '{move: "a # b", to: new}'
  keys: ['a # b']
  right:
  - name: it is renamed
    edit:
      classes/a.yml: |
        parameters:
          new: 1
          x: 1

- name: a block of text holds a hash sign
  files:
    classes/a.yml: |
      parameters:
        old: |  # why
          # a
        x: 1
  step: '{set: old, value: c}'
  keys: [old]
  right:
  - name: the text is replaced
    edit:
      classes/a.yml: |
        parameters:
          old: c  # why
          x: 1
  wrong:
  - name: the comment after the bar goes too
    edit:
      classes/a.yml: |
        parameters:
          old: c
          x: 1
    says: the comment on line 2 would be lost

- name: a comment stands between a tag and its value
  files:
    classes/a.yml: |
      parameters:
        old: !!str  # why
          a
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it stays
    edit:
      classes/a.yml: |
        parameters:
          new: !!str  # why
            a
  wrong:
  - name: it is lost
    edit:
      classes/a.yml: |
        parameters:
          new: !!str a
    says: the comment on line 2 would be lost

- name: the first key of a map has an anchor
  files:
    classes/a.yml: |
      parameters:
        old:
          &x a: 1
          b: 2
  step: '{move: old, to: new}'
  keys: [old]
  right:
  - name: it stays with that key
    edit:
      classes/a.yml: |
        parameters:
          new:
            b: 2
            &x a: 1
  wrong:
  - name: it is lost
    edit:
      classes/a.yml: |
        parameters:
          new:
            a: 1
            b: 2
    says: the anchor on line 3 would be lost
