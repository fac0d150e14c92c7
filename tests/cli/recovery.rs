//! Which journals a run obeys unasked, and what `recover` may touch. `testdata/cases/journal.yml`
//! has the cases for journals of release 0.1.0.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::{Sandbox, assert_same_files};

const OLD: &str = "parameters:\n  old: 1\n";
const NEW: &str = "parameters:\n  new: 1\n";
const CLASSES: [&str; 2] = ["classes/a.yml", "classes/b.yml"];
const JOURNAL: &str = "model/.reclint-write/journal";

/// A folder `model` as a kill leaves it, when its two classes have these texts.
fn killed_with(texts: [&str; 2]) -> Sandbox {
    let top = Sandbox::new([("model/.reclint-write/.gitignore", "*\n")]);
    let mut checksum = crc32fast::Hasher::new();
    let mut entries = Vec::new();
    for (path, text) in CLASSES.into_iter().zip(texts) {
        top.write(&format!("model/{path}"), text);
        checksum.update(format!("{path}\0{OLD}\0{NEW}\0").as_bytes());
        entries.push(json!({"paths": [path], "moves_to": null, "before": OLD, "after": NEW}));
    }
    top.write("model/.reclint-write/1-0.new", NEW);

    let folder = top.path("model/.reclint-write").metadata().unwrap();
    let file = top.path("model/.reclint-write/.gitignore").metadata().unwrap();
    let stamp = json!({
        "folder": folder.ino(),
        "file": file.ino(),
        "seconds": file.ctime(),
        "nanoseconds": file.ctime_nsec(),
    });
    let checksum = checksum.finalize();
    let journal = json!({"version": 2, "stamp": stamp, "checksum": checksum, "entries": entries});
    top.write(JOURNAL, journal.to_string());
    top
}

#[track_caller]
fn assert_is_settled(top: &Sandbox, model: &str, text: &str) {
    assert_eq!(CLASSES.map(|path| top.read(&format!("{model}/{path}"))), [text; 2]);
    assert!(!top.path(&format!("{model}/.reclint-write")).exists());
}

#[test]
fn a_run_that_writes_undoes_the_write_of_its_own_checkout() {
    let top = killed_with([NEW, OLD]);
    top.shell("mv model renamed").exits(0);
    top.run("-C renamed check --fix").exits(0).says("its edits to 1 file have been undone");
    assert_is_settled(&top, "renamed", OLD);
}

#[test]
fn a_run_that_reads_only_gives_a_notice() {
    let top = killed_with([NEW, OLD]);
    top.shell("git init -q model && git -C model add -A && git -C model commit -qm half").exits(0);
    let before = top.files();
    for command in ["check", "migrate -n", "render --class a", "explain --class a new", "diff"] {
        top.run(&format!("-C model {command}")).exits(0).says("run `reclint recover`");
    }
    top.run("-C model recover --dry-run").exits(0).says("Would undo");
    assert_same_files(&top.files(), &before);
}

#[test]
fn a_write_that_had_replaced_all_its_files_stays_unless_recover_is_run() {
    let top = killed_with([NEW, NEW]);
    top.run("-C model check --fix").exits(0).says("they stay");
    assert_is_settled(&top, "model", NEW);

    let top = killed_with([NEW, NEW]);
    top.run("-C model recover").exits(0).says("restored 2 files");
    assert_is_settled(&top, "model", OLD);
}

#[test]
fn a_write_that_git_has_taken_back_leaves_nothing_to_undo() {
    let top = killed_with([OLD, OLD]);
    top.run("-C model check --fix").exits(0).omits("undone");
    assert_is_settled(&top, "model", OLD);
}

#[test]
fn a_copy_of_a_journal_waits_for_recover() {
    let copies = [
        "cp -a model copy",
        "cp -al model copy",
        "mkdir copy && tar -cC model . | tar -xC copy",
        "cd model && git init -q . && git add -Af && git commit -qm all && git clone -q . ../copy",
        "cp -a model copy && : > copy/.reclint-write/.gitignore",
        "cp -a model copy && rm copy/.reclint-write/.gitignore",
    ];
    for script in copies {
        let top = killed_with([NEW, OLD]);
        top.shell(script).exits(0);
        let before = top.files();
        for command in ["check --fix", "migrate", "migrate --dry-run", "mv old other"] {
            let run = top.run(&format!("-C copy {command}")).exits(2);
            run.says("not written in this checkout").says("`reclint recover`");
            assert_same_files(&top.files(), &before);
        }
        top.run("-C copy/classes recover").exits(0).says("a.yml gets its old text back");
        assert_is_settled(&top, "copy", OLD);
        assert_eq!(top.read("model/classes/a.yml"), NEW);
    }
}

#[test]
fn the_same_text_from_a_later_checkout_waits_for_recover() {
    let top = killed_with([NEW, OLD]);
    let later = SystemTime::now() + Duration::from_secs(60);
    File::open(top.path("model/classes/a.yml")).unwrap().set_modified(later).unwrap();
    let before = top.files();
    top.run("-C model check --fix").exits(2).says("classes/a.yml has been saved or checked out");
    assert_same_files(&top.files(), &before);
    top.run("-C model recover").exits(0);
    assert_is_settled(&top, "model", OLD);
}

#[test]
fn one_edited_file_keeps_all_from_being_undone() {
    let top = killed_with([NEW, "parameters:\n  mine: 1\n"]);
    let before = top.files();
    top.run("-C model migrate").exits(2).says("later changes to classes/b.yml");
    top.run("-C model recover").exits(1).says("classes/b.yml has been edited");
    assert_same_files(&top.files(), &before);

    top.write("model/classes/b.yml", OLD);
    top.run("-C model recover").exits(0);
    assert_is_settled(&top, "model", OLD);
}

#[test]
fn a_damaged_journal_is_kept_and_called_corrupt() {
    let damages = [
        format!("sed -i 's/old: 1/old: 7/' {JOURNAL}"),
        format!("sed -i 's/\"version\":2/\"version\":3/' {JOURNAL}"),
        format!("truncate -s 100 {JOURNAL}"),
        format!("truncate -s 0 {JOURNAL}"),
        format!("truncate -s 2G {JOURNAL}"),
        format!("mv {JOURNAL} elsewhere && ln -s ../../elsewhere {JOURNAL}"),
        format!("rm {JOURNAL} && mkfifo {JOURNAL}"),
    ];
    for damage in damages {
        let top = killed_with([NEW, OLD]);
        top.shell(&damage).exits(0);
        for command in ["migrate", "recover", "recover --dry-run", "recover --format json"] {
            let run = top.run(&format!("-C model {command}")).exits(2);
            run.says("is corrupt").says("delete .reclint-write").omits("undone");
        }
        assert_eq!(top.read("model/classes/a.yml"), NEW);
        assert!(top.path(JOURNAL).symlink_metadata().is_ok());
    }
}

#[test]
fn what_a_clone_brings_in_place_of_the_folder_is_neither_followed_nor_removed() {
    let intruders = [
        "ln -s ../model/.reclint-write .reclint-write",
        "echo text > .reclint-write",
        "mkdir .reclint-write && : > .reclint-write/.gitignore",
        "mkdir .reclint-write && echo text > .reclint-write/notes",
        "mkdir .reclint-write && echo 'gitdir: ../x' > .reclint-write/.git",
        "mkdir .reclint-write && ln -s ../classes/a.yml .reclint-write/0-0.new",
    ];
    for script in intruders {
        let top = killed_with([NEW, OLD]);
        top.write("clone/classes/a.yml", OLD);
        top.shell(&format!("cd clone && {script}")).exits(0);
        let before = top.files();
        for command in ["mv old new", "recover"] {
            top.run(&format!("-C clone {command}")).exits(2).says("move it or delete it");
        }
        assert_same_files(&top.files(), &before);
    }
}

#[test]
fn recover_touches_nothing_of_git_and_nothing_outside() {
    let top = Sandbox::new([("outside/x", NEW), ("model/classes/a.yml", NEW)]);
    let setup = "cd model && git init -q . && git init -q classes/inner
        git init -q --separate-git-dir store linked && mkdir .GIT
        for folder in .git classes/inner/.git store .GIT; do cp classes/a.yml $folder/x; done
        ln -s .git meta && ln -s .git/x file && ln -s store shelf && ln -s ../outside out";
    top.shell(setup).exits(0);
    let state = || top.shell("find . -type f ! -name .reclint-journal | sort | xargs cksum").out;
    let before = state();

    let absolute = top.path("outside/x");
    let paths = [
        (".git/x", "belongs to git"),
        (".GIT/x", "belongs to git"),
        (".g\u{200c}it/x", "belongs to git"),
        ("classes/inner/.git/x", "belongs to git"),
        ("linked/.git", "belongs to git"),
        ("store/x", "belongs to git"),
        ("store/hooks/new", "belongs to git"),
        ("shelf/x", "belongs to git"),
        ("meta/x", "belongs to git"),
        ("meta/hooks/new/new", "belongs to git"),
        ("file", "belongs to git"),
        ("classes/../.git/x", "outside the model"),
        ("../outside/x", "outside the model"),
        ("out/x", "outside the model"),
        (absolute.to_str().unwrap(), "outside the model"),
        (".reclint-write/journal", "belongs to a journal"),
    ];
    for (path, reason) in paths {
        for (from, to) in [(path, None), (path, Some(CLASSES[0])), ("classes/z.yml", Some(path))] {
            let entry = json!({"paths": [from], "moves_to": to, "before": OLD, "after": NEW});
            top.write("model/.reclint-journal", json!({"entries": [entry]}).to_string());
            top.run("-C model recover").exits(2).says(reason);
        }
    }
    assert_eq!(state(), before);
}

#[test]
fn each_format_keeps_a_path_as_text_and_only_the_patch_shows_a_file() {
    let path = "classes/<b>\u{1b}[31m\n::error::x.yml";
    let entry = json!({"paths": [path], "before": "password: plum\n", "after": NEW});
    let journal = json!({"entries": [entry]}).to_string();
    let model = Sandbox::new([(path, NEW), (".reclint-journal", &journal)]);
    for format in ["human", "json", "markdown", "html"] {
        let run = model.run(&format!("recover --dry-run --format {format}")).exits(0);
        let run = run.says("x.yml").omits("\u{1b}").omits("\n::error").omits("plum");
        if ["markdown", "html"].contains(&format) {
            run.omits("<b>");
        }
    }
    model.run("recover --dry-run --format diff").exits(0).omits("\u{1b}").says("+password: plum");
}
