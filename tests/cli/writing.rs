//! Faults while writing. `strace` kills, signals or fails the real binary at each system call that matters.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::support::{BINARY, Files, Sandbox, assert_same_files, files_in};

const COMPUTE: &str = "classes/cluster/amber/kubernetes/compute.yml";
/// One edits files, one moves them, and one makes a file in a new folder.
const COMMANDS: [&str; 3] = [
    "migrate",
    "mv --class cluster.amber cluster.amber.base.all",
    "hoist _param:api_address --to site.defaults",
];

fn result_of(command: &str) -> Files {
    let example = Sandbox::example();
    example.run(command).exits(0).says("Changed");
    example.files()
}

/// A command that runs under `strace`, which brings `fault` about at one of the `calls`.
fn tampered(command: &str, calls: &str, fault: &str, log: &str) -> String {
    // A shell starts its background jobs, which these tests may be, with SIGINT ignored.
    // The git that reclint starts is left alone, and its end is no fault.
    format!(
        "env --default-signal strace -f -b execve -e 'signal=!CHLD' -o {log} -e trace={calls} \
         -e inject={calls}:{fault} {command} > /dev/null"
    )
}

/// Tampers with the first call of a kind, then the second, and so on, each time in a new model.
/// Returns how many there were.
fn at_each_call(
    model: impl Fn() -> Sandbox,
    command: &str,
    calls: &str,
    fault: &str,
    check: impl Fn(&Sandbox, i32),
) -> usize {
    let command = format!("reclint --jobs 1 {command}");
    for number in 1..100 {
        let model = model();
        let log = tempfile::NamedTempFile::new().unwrap();
        let fault = format!("{fault}:when={number}");
        let script = tampered(&command, calls, &fault, log.path().to_str().unwrap());
        let run = model.shell(&format!("{script} || exit $?"));
        let log = std::fs::read_to_string(log.path()).unwrap();
        if !["INJECTED", "killed by SIG", "--- SIG"].iter().any(|sign| log.contains(sign)) {
            run.exits(0);
            return number - 1;
        }
        check(&model, run.code);
    }
    panic!("{command} makes too many calls of {calls} to try them all");
}

const RENAME: &str = "?rename,?renameat,?renameat2";
/// A write is given up if one of the first five fails.
const CALLS: [&str; 7] =
    ["write", "fchmod", "fsync", RENAME, "?mkdir,?mkdirat", "?unlink,?unlinkat", "?rmdir"];

/// Some machines have no `rmdir`, and use `unlinkat`.
#[track_caller]
fn assert_were_made(number: usize, calls: &str) {
    assert!(number > 0 || calls == "?rmdir", "no call of {calls}");
}

fn committed_example() -> Sandbox {
    let example = Sandbox::example();
    example.commit();
    example
}

/// The example after a kill between two of the command's renames.
fn half_written(command: &str) -> Sandbox {
    let example = committed_example();
    let command = format!("reclint --jobs 1 {command}");
    let script = tampered(&command, RENAME, "signal=KILL:when=5", "/dev/null");
    example.shell(&format!("{script} || exit $?")).exits(128 + 9);
    example.shell("git diff --quiet").exits(1);
    example
}

/// Each file is whole, and git sees no others.
#[track_caller]
fn assert_each_file_is_old_or_new(model: &Sandbox, old: &Files, new: &Files) {
    let seen_by_git = model.shell("git add -A && git ls-files").exits(0).out;
    for (path, text) in model.files() {
        if path.ends_with(".yml") || seen_by_git.lines().any(|seen| seen == path) {
            let is_whole = old.get(&path) == Some(&text) || new.get(&path) == Some(&text);
            assert!(is_whole, "{path} is not whole");
        }
    }
}

#[track_caller]
fn assert_is_whole(model: &Sandbox, old: &Files, new: &Files) {
    let files = model.files();
    assert_same_files(&files, if files == *old { old } else { new });
    assert_eq!(model.shell("find . -name .git -prune -o -type d -empty -print").out, "");
}

#[test]
#[ignore = "needs strace"]
fn a_kill_at_any_stage_leaves_whole_files_and_the_next_run_finishes() {
    let old = Sandbox::example().files();
    for command in COMMANDS {
        let new = result_of(command);
        for calls in CALLS {
            let check = |example: &Sandbox, _| {
                assert_each_file_is_old_or_new(example, &old, &new);
                example.run(command).exits(0);
                assert_same_files(&example.files(), &new);
            };
            let kills = at_each_call(committed_example, command, calls, "signal=KILL", check);
            assert_were_made(kills, calls);
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn an_undo_that_is_killed_at_any_stage_can_be_run_again() {
    let old = Sandbox::example().files();
    for command in COMMANDS {
        let new = result_of(command);
        for calls in [CALLS[0], CALLS[2], RENAME, CALLS[5]] {
            let check = |example: &Sandbox, _| {
                assert_each_file_is_old_or_new(example, &old, &new);
                example.run("recover").exits(0);
                assert_is_whole(example, &old, &old);
            };
            let model = || half_written(command);
            assert_were_made(at_each_call(model, "recover", calls, "signal=KILL", check), calls);
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_failure_at_any_stage_is_rolled_back() {
    let old = Sandbox::example().files();
    for command in COMMANDS {
        for calls in &CALLS[..5] {
            let check = |example: &Sandbox, code| {
                assert_eq!(code, 2);
                assert_is_whole(example, &old, &old);
            };
            let failures = at_each_call(Sandbox::example, command, calls, "error=ENOSPC", check);
            assert_were_made(failures, calls);
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_file_on_another_file_system_is_staged_in_its_own_folder() {
    for command in COMMANDS {
        let example = Sandbox::example();
        // The first two renames are those inside the journal's folder.
        let reclint = format!("reclint --jobs 1 {command}");
        example.shell(&tampered(&reclint, RENAME, "error=EXDEV:when=3+3", "/dev/null")).exits(0);
        let new = result_of(command);
        assert_is_whole(&example, &new, &new);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_signal_at_any_stage_leaves_the_model_whole_and_ends_the_run() {
    let old = Sandbox::example().files();
    let runs = [(COMMANDS[0], "INT", 2), (COMMANDS[1], "TERM", 15), (COMMANDS[0], "HUP", 1)];
    for (command, signal, number) in runs {
        let new = result_of(command);
        let fault = format!("signal={signal}");
        for calls in CALLS {
            let check = |example: &Sandbox, code| {
                assert_eq!(code, 128 + number);
                assert_is_whole(example, &old, &new);
            };
            assert_were_made(at_each_call(Sandbox::example, command, calls, &fault, check), calls);
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_signal_lets_an_undo_finish() {
    let old = Sandbox::example().files();
    for calls in ["fsync", RENAME] {
        let check = |example: &Sandbox, code| {
            assert_eq!(code, 128 + 15);
            assert_is_whole(example, &old, &old);
        };
        let model = || half_written("migrate");
        assert_were_made(at_each_call(model, "recover", calls, "signal=TERM", check), calls);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_signal_leaves_each_of_several_models_whole() {
    let old = Sandbox::example().files();
    let new = result_of("migrate");
    let names = ["a", "b", "c", "d", "e", "f"];
    for number in 1..=8 {
        let top = Sandbox::empty();
        for name in names {
            for (path, text) in &old {
                top.write(&format!("{name}/{path}"), text);
            }
        }
        let fault = format!("signal=TERM:when={number}");
        let script = tampered("reclint --jobs 3 migrate", RENAME, &fault, "/dev/null");
        top.shell(&format!("{script} || exit $?")).exits(128 + 15);
        for name in names {
            let files = files_in(&top.path(name));
            assert_same_files(&files, if files == old { &old } else { &new });
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_signal_that_the_caller_ignores_stays_ignored() {
    let example = Sandbox::example();
    let command = "nohup reclint --jobs 1 migrate";
    example.shell(&tampered(command, RENAME, "signal=HUP:when=1+", "/dev/null")).exits(0);
    assert_same_files(&example.files(), &result_of("migrate"));
}

#[test]
fn a_signal_ends_a_run_that_has_written_one_model_and_waits_for_the_next() {
    let text = "parameters:\n  old: 1\n";
    let top = Sandbox::new([("a/classes/c.yml", text), ("b/classes/c.yml", text)]);
    let held = std::fs::File::open(top.path("b")).unwrap();
    held.lock().unwrap();

    let mut command = top.command(BINARY);
    command.args(["--jobs", "1", "mv", "old", "new"]).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut notice = String::new();
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut notice).unwrap();
    top.shell(&format!("kill -TERM {}", child.id())).exits(0);

    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert!(notice.contains("b: waiting for another reclint run"), "{notice}");
    assert_eq!(top.read("a/classes/c.yml"), "parameters:\n  new: 1\n");
    assert_eq!(top.read("b/classes/c.yml"), text);
}

#[test]
#[ignore = "needs strace"]
fn a_file_that_changes_between_plan_and_write_is_refused() {
    let example = Sandbox::example();
    let mut expected = example.files();
    expected.get_mut(COMPUTE).unwrap().push_str("# late\n");
    let script = format!(
        "strace -f -o /dev/null -e trace=fsync -e inject=fsync:signal=STOP:when=1 reclint --jobs 1 migrate &
         for _ in $(seq 300); do [ -d .reclint-write ] || sleep 0.1; done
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
    top.run("-C model recover").exits(2).says("outside the model");
    assert_same_files(&files_in(&top.path("outside")), &outside);
    assert_same_files(&files_in(&top.path("shelf")), &shelf);
}
