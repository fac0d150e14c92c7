# Journals of release 0.1.0, and `recover`. tests/cli/recovery.rs has those of this release.

- name: recover undoes a class move that release 0.1.0 left half done, and removes its drafts
  files: &half-moved
    classes/web.yml: &web |
      parameters:
        port: 80
    classes/svc/web.yml: *web
    nodes/m.yml: &new "classes: [svc.web]\n"
    nodes/n.yml: &old "classes: [web]\n"
    nodes/.n.yml.reclint: *new
    .reclint-journal: '{"entries":[{"paths":["classes/web.yml"],"moves_to":"classes/svc/web.yml","before":"parameters:\n  port: 80\n","after":"parameters:\n  port: 80\n"},{"paths":["nodes/m.yml"],"moves_to":null,"before":"classes: [web]\n","after":"classes: [svc.web]\n"},{"paths":["nodes/n.yml"],"moves_to":null,"before":"classes: [web]\n","after":"classes: [svc.web]\n"}]}'
  args: [recover]
  after: &undone
    classes/svc/web.yml: null
    nodes/m.yml: *old
    nodes/.n.yml.reclint: null
    .reclint-journal: null
  says: [restored 2 files, classes/svc/web.yml goes, nodes/m.yml gets its old text back, nodes/n.yml is as before]
  then: test ! -e classes/svc && test ! -e .reclint-write

- name: recover works from a folder of the model
  files: *half-moved
  cwd: nodes
  args: [recover]
  after: *undone
  says: [../classes/svc/web.yml, removed ../.reclint-journal]

- name: recover needs no settings that can be read
  files: *half-moved
  setup: "echo 'read-onyl: [' > reclint.yml"
  args: [recover]
  after: *undone

- name: a dry run of recover lists the files and changes nothing
  files: *half-moved
  args: [recover, --dry-run]
  says: [Would undo, nodes/m.yml]
  never_says: [undone]

- name: the patch of recover does what recover would do
  files: *half-moved
  args: [recover, --dry-run, --format, diff]
  then: git apply "$OUT" && test ! -e classes/svc && cmp nodes/m.yml nodes/n.yml

- name: migrate leaves a journal of 0.1.0 to recover
  files: *half-moved
  args: [migrate]
  exit: 2
  says: [Nothing was changed, Run `reclint recover`, delete .reclint-journal]

- name: check names recover beside a journal
  files: *half-moved
  args: [check]
  says: [run `reclint recover`, delete .reclint-journal]

- name: recover moves a class back, with its mode
  files: *half-moved
  setup: rm classes/web.yml && chmod 640 classes/svc/web.yml
  args: [recover, --format, json]
  after:
    classes/web.yml: *web
    classes/svc/web.yml: null
    nodes/m.yml: *old
    nodes/.n.yml.reclint: null
    .reclint-journal: null
  says: ['"written": true', '"state": "moved"', '"moves_to": "classes/web.yml"']
  then: test "$(stat -c %a classes/web.yml)" = 640

- name: recover changes nothing if the moved class has been edited
  files: *half-moved
  setup: "rm classes/web.yml && echo '  mine: 1' >> classes/svc/web.yml"
  args: [recover]
  exit: 1
  says: [later changes to classes/svc/web.yml, delete .reclint-journal]
  never_says: [undone]

- name: recover changes nothing if a new class has the old path
  files: *half-moved
  setup: "echo 'parameters: {}' > classes/web.yml"
  args: [recover]
  exit: 1
  says: [classes/web.yml has been edited or made since]

- name: recover changes nothing if the moved class has been deleted
  files: *half-moved
  setup: rm classes/web.yml classes/svc/web.yml
  args: [recover]
  exit: 1
  says: [classes/web.yml has been deleted or moved since]

- name: recover changes nothing if a file that the write had not reached has been deleted
  files: *half-moved
  setup: rm nodes/n.yml
  args: [recover, --dry-run]
  exit: 1
  says: [nodes/n.yml has been deleted or moved since]

- name: recover does not replace a link that has taken the place of a file
  files: *half-moved
  setup: mv nodes/m.yml kept.yml && ln -s ../kept.yml nodes/m.yml
  args: [recover]
  exit: 1
  says: [nodes/m.yml has been edited or made since]

- name: recover joins hard links again
  files:
    classes/a.yml: "y: 1\n"
    classes/b.yml: "x: 1\n"
    .reclint-journal: '{"entries":[{"paths":["classes/a.yml","classes/b.yml"],"moves_to":null,"before":"x: 1\n","after":"y: 1\n"}]}'
  args: [recover]
  after: {classes/a.yml: "x: 1\n", .reclint-journal: null}
  then: test classes/a.yml -ef classes/b.yml

- name: recover does not write through a hard link into the git folder
  files:
    classes/a.yml: "y: 1\n"
    .reclint-journal: '{"entries":[{"paths":["classes/a.yml"],"moves_to":null,"before":"x: 1\n","after":"y: 1\n"}]}'
  setup: git init -q . && ln -f classes/a.yml .git/description
  args: [recover]
  after: {classes/a.yml: "x: 1\n", .reclint-journal: null}
  then: "grep -qx 'y: 1' .git/description"

- name: a journal that names one file twice is refused
  files:
    classes/a.yml: "y: 1\n"
    .reclint-journal: '{"entries":[{"paths":["classes/a.yml"],"moves_to":"same/a.yml","before":"x: 1\n","after":"y: 1\n"}]}'
  setup: ln -s classes same
  args: [recover]
  exit: 2
  says: [same/a.yml collides]

- name: a journal with no entries is corrupt
  files:
    classes/a.yml: *web
    .reclint-journal: '{"entries":[]}'
  args: [recover]
  exit: 2
  says: [.reclint-journal is corrupt, delete .reclint-journal]
  never_says: [undone]

- name: a corrupt journal is not quoted
  files:
    classes/a.yml: *web
    .reclint-journal: '{"entries":"password: plum-tree"}'
  args: [check, --fix]
  exit: 2
  says: [.reclint-journal is corrupt]
  never_says: [undone, plum-tree]

- name: recover says so if there is no journal
  files:
    classes/a.yml: *web
  args: [recover]
  says: [there is no journal in this folder]

- name: recover goes on with the other models after one that it cannot recover
  files:
    one/classes/a.yml: *web
    one/.reclint-journal: '{"entries":['
    three/classes/a.yml: *web
    two/classes/a.yml: "parameters: {y: 1}\n"
    two/.reclint-journal: '{"entries":[{"paths":["classes/a.yml"],"moves_to":null,"before":"x: 1\n","after":"parameters: {y: 1}\n"}]}'
  args: [recover]
  exit: 2
  after: {two/classes/a.yml: "x: 1\n", two/.reclint-journal: null}
  says: [one/.reclint-journal is corrupt, no journal in three, two/classes/a.yml gets]

- name: recover finds the journal of a mounted repository without the flag
  files:
    linux/a.yml: "y: 1\n"
    .reclint-journal: '{"entries":[{"paths":["linux/a.yml"],"moves_to":null,"before":"x: 1\n","after":"y: 1\n"}]}'
  setup: git init -q .
  cwd: linux
  args: [recover]
  after: {linux/a.yml: "x: 1\n", .reclint-journal: null}

- name: recover does not obey a journal above the model
  files:
    model/classes/a.yml: "y: 1\n"
    .reclint-journal: '{"entries":[{"paths":["model/classes/a.yml"],"moves_to":null,"before":"x: 1\n","after":"y: 1\n"}]}'
  setup: git init -q .
  cwd: model
  args: [recover]
  says: [there is no journal]

- name: recover lists each path that a moved file gets back
  files:
    classes/c.yml: *web
    .reclint-journal: '{"entries":[{"paths":["classes/a.yml","classes/b.yml"],"moves_to":"classes/c.yml","before":"x: 1\n","after":"parameters:\n  port: 80\n"}]}'
  args: [recover]
  after: {classes/a.yml: "x: 1\n", classes/b.yml: "x: 1\n", classes/c.yml: null, .reclint-journal: null}
  says: [moves back to classes/a.yml, moves back to classes/b.yml]

- name: two names of one file are not moved to one new path
  files:
    classes/p/a.yml: *web
    nodes/n.yml: "classes: [p.a, p.b]\n"
  setup: ln classes/p/a.yml classes/p/b.yml
  args: [mv, --class, "p.*", "q.*"]
  exit: 1
  says: [it has a hard link]
