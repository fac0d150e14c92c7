//! Faults while writing. `strace` kills or fails the real binary at each system call that matters.

use std::os::unix::fs::{MetadataExt, chown};
use std::process::Stdio;

use crate::support::{BINARY, Files, Sandbox, assert_same_files, files_in};

const COMPUTE: &str = "classes/cluster/amber/kubernetes/compute.yml";
const COMMANDS: [&str; 2] = ["migrate", "mv --class cluster.amber cluster.amber.base.all"];

fn result_of(command: &str) -> Files {
    let example = Sandbox::example();
    example.run(command).exits(0).says("Changed");
    example.files()
}

/// Tampers with the first call of a kind, then the second, and so on. Returns how many there were.
fn at_each_call(command: &str, calls: &str, fault: &str, check: impl Fn(&Sandbox, i32)) -> usize {
    for number in 1..100 {
        let example = Sandbox::example();
        let log = tempfile::NamedTempFile::new().unwrap();
        let strace = format!(
            "strace -f -o {} -e trace={calls} -e inject={calls}:{fault}:when={number}",
            log.path().display()
        );
        let run =
            example.shell(&format!("{strace} reclint --jobs 1 {command} > /dev/null || exit $?"));
        let log = std::fs::read_to_string(log.path()).unwrap();
        if !log.contains("INJECTED") && !log.contains("killed by SIGKILL") {
            run.exits(0);
            return number - 1;
        }
        check(&example, run.code);
    }
    panic!("{command} makes too many calls of {calls} to try them all");
}

const CALLS: [&str; 5] =
    ["write", "fchmod", "fsync", "?rename,?renameat,?renameat2", "?unlink,?unlinkat"];

#[track_caller]
fn assert_each_file_is_old_or_new(files: &Files, old: &Files, new: &Files) {
    for (path, text) in files {
        if path.ends_with(".yml") {
            let is_whole = old.get(path) == Some(text) || new.get(path) == Some(text);
            assert!(is_whole, "{path} is not whole");
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_kill_at_any_stage_leaves_whole_files_and_the_next_run_finishes() {
    let old = Sandbox::example().files();
    for command in COMMANDS {
        let new = result_of(command);
        for calls in CALLS {
            let kills = at_each_call(command, calls, "signal=KILL", |example, _| {
                assert_each_file_is_old_or_new(&example.files(), &old, &new);
                example.run(command).exits(0);
                assert_same_files(&example.files(), &new);
            });
            assert!(kills >= 3, "{command}: only {kills} calls of {calls}");
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_failure_at_any_stage_is_rolled_back() {
    let old = Sandbox::example().files();
    for command in COMMANDS {
        for calls in &CALLS[..4] {
            let failures = at_each_call(command, calls, "error=ENOSPC", |example, code| {
                assert_eq!(code, 2);
                assert_same_files(&example.files(), &old);
            });
            assert!(failures >= 3, "{command}: only {failures} calls of {calls}");
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_file_that_changes_between_plan_and_write_is_refused() {
    let example = Sandbox::example();
    let mut expected = example.files();
    expected.get_mut(COMPUTE).unwrap().push_str("# late\n");
    let script = format!(
        "strace -f -o /dev/null -e trace=fsync -e inject=fsync:signal=STOP:when=1 reclint --jobs 1 migrate &
         for _ in $(seq 300); do [ -s .reclint-journal ] || sleep 0.1; done
         echo '# late' >> {COMPUTE}
         while pkill -CONT -P $!; do sleep 0.1; done; wait $!"
    );
    example.shell(&script).exits(2).says("compute.yml has changed since it was read");
    assert_same_files(&example.files(), &expected);
}

#[test]
fn a_write_past_the_size_limit_changes_nothing() {
    let example = Sandbox::example();
    let before = example.files();
    example
        .shell("trap '' XFSZ; ulimit -f 1; reclint migrate")
        .exits(2)
        .says("nothing was changed");
    assert_same_files(&example.files(), &before);
}

#[test]
fn of_several_runs_at_once_one_does_the_work() {
    let example = Sandbox::example();
    let mut children = Vec::new();
    for _ in 0..4 {
        let mut command = example.command(BINARY);
        children.push(command.arg("migrate").stdout(Stdio::piped()).spawn().unwrap());
    }
    let mut writers = 0;
    for child in children {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        if output.stdout.starts_with(b"Changed 6 files") {
            writers += 1;
        }
    }
    assert_eq!(writers, 1);
    assert_same_files(&example.files(), &result_of("migrate"));
}

/// What a rewrite must keep of a file, apart from its text.
#[derive(Debug, PartialEq)]
struct Attributes {
    mode: u32,
    owner: u32,
    group: u32,
    links: u64,
}

fn attributes(model: &Sandbox, path: &str) -> Attributes {
    let file = model.path(path).symlink_metadata().unwrap();
    Attributes { mode: file.mode(), owner: file.uid(), group: file.gid(), links: file.nlink() }
}

/// Gives a file an owner or a group that a new file would not get, as far as this user may.
/// Only root can give a file away. Others can choose among their own groups, if they have several.
fn change_ownership(model: &Sandbox, path: &str) {
    let usual = attributes(model, path);
    if usual.owner == 0 {
        chown(model.path(path), Some(1234), Some(1234)).unwrap();
        return;
    }
    for group in model.shell("id -G").exits(0).out.split_whitespace() {
        let group: u32 = group.parse().unwrap();
        if group != usual.group {
            chown(model.path(path), None, Some(group)).unwrap();
            return;
        }
    }
}

#[test]
fn modes_owners_and_links_survive() {
    let text = "parameters:\n  old: 1\n";
    let model =
        Sandbox::new([("classes/a.yml", text), ("classes/b.yml", text), ("kept/c.yml", text)]);
    model
        .shell("cd classes; chmod 640 a.yml; ln b.yml twin.yml; ln -s ../kept/c.yml c.yml")
        .exits(0);
    change_ownership(&model, "classes/a.yml");
    let paths =
        ["classes/a.yml", "classes/b.yml", "classes/twin.yml", "classes/c.yml", "kept/c.yml"];
    let before = paths.map(|path| attributes(&model, path));
    model.run("mv old new").exits(0);
    assert_eq!(paths.map(|path| attributes(&model, path)), before);
    assert_eq!(paths.map(|path| model.read(path)), ["parameters:\n  new: 1\n"; 5]);
}

#[test]
fn nothing_outside_the_model_is_written() {
    let text = "parameters:\n  old: 1\n";
    let top = Sandbox::new([
        ("outside/a.yml", text),
        ("shelf/b.yml", text),
        ("model/classes/own.yml", "classes: [vendor.a]\n"),
    ]);
    top.shell("cd model/classes; ln -s ../../outside vendor; ln ../../shelf/b.yml hard.yml")
        .exits(0);
    let outside = files_in(&top.path("outside"));
    let shelf = files_in(&top.path("shelf"));
    top.run("-C model mv old new --writable 'classes/**'")
        .exits(1)
        .says("hard link outside the model");
    top.run("-C model mv --class own vendor.own --writable 'classes/**'")
        .exits(1)
        .says("leaves the model");
    top.run("-C model mv --class own ../../outside/x").exits(2).says("not a class name");
    top.write("model/.reclint-journal", r#"{"entries": [{"paths": ["classes/vendor/a.yml"], "moves_to": null, "before": "x", "after": "parameters:\n  old: 1\n"}]}"#);
    top.run("-C model migrate").exits(2).says("outside the model");
    assert_same_files(&files_in(&top.path("outside")), &outside);
    assert_same_files(&files_in(&top.path("shelf")), &shelf);
}
