//! Faults while writing. `strace` kills or fails the real binary at each system call that matters.

use std::os::unix::fs::MetadataExt;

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
    let tampered = |number: &usize| {
        let (example, log) = (Sandbox::example(), tempfile::NamedTempFile::new().unwrap());
        let strace = format!(
            "strace -f -o {} -e trace={calls} -e inject={calls}:{fault}:when={number}",
            log.path().display()
        );
        let run =
            example.shell(&format!("{strace} reclint --jobs 1 {command} > /dev/null || exit $?"));
        let log = std::fs::read_to_string(log.path()).unwrap();
        let hit = log.contains("INJECTED") || log.contains("killed by SIGKILL");
        if hit {
            check(&example, run.code);
        }
        hit
    };
    (1..100).take_while(tampered).count()
}

const CALLS: [&str; 5] =
    ["write", "fchmod", "fsync", "?rename,?renameat,?renameat2", "?unlink,?unlinkat"];

#[test]
#[ignore = "needs strace"]
fn a_kill_at_any_stage_leaves_whole_files_and_the_next_run_finishes() {
    let old = Sandbox::example().files();
    for (command, calls) in COMMANDS.iter().flat_map(|command| CALLS.map(|calls| (command, calls)))
    {
        let new = result_of(command);
        let kills = at_each_call(command, calls, "signal=KILL", |example, _| {
            for (path, text) in example.files().iter().filter(|(path, _)| path.ends_with(".yml")) {
                assert!(
                    [&old, &new].iter().any(|files| files.get(path) == Some(text)),
                    "{path} is not whole"
                );
            }
            example.run(command).exits(0);
            assert_same_files(&example.files(), &new);
        });
        assert!(kills >= 3, "{command}: only {kills} calls of {calls}");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_failure_at_any_stage_is_rolled_back() {
    let old = Sandbox::example().files();
    for (command, calls) in
        COMMANDS.iter().flat_map(|command| CALLS[..4].iter().map(move |calls| (command, calls)))
    {
        let failures = at_each_call(command, calls, "error=ENOSPC", |example, code| {
            assert_eq!(code, 2);
            assert_same_files(&example.files(), &old);
        });
        assert!(failures >= 3, "{command}: only {failures} calls of {calls}");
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
    let spawn = |_| {
        example.command(BINARY).arg("migrate").stdout(std::process::Stdio::piped()).spawn().unwrap()
    };
    let outputs: Vec<_> =
        [(); 4].map(spawn).into_iter().map(|child| child.wait_with_output().unwrap()).collect();
    assert!(outputs.iter().all(|output| output.status.success()));
    assert_eq!(
        outputs.iter().filter(|output| output.stdout.starts_with(b"Changed 6 files")).count(),
        1
    );
    assert_same_files(&example.files(), &result_of("migrate"));
}

#[test]
fn modes_owners_and_links_survive() {
    let text = "parameters:\n  old: 1\n";
    let model =
        Sandbox::new([("classes/a.yml", text), ("classes/b.yml", text), ("kept/c.yml", text)]);
    model.shell("chmod 640 classes/a.yml; chown 1234:1234 classes/a.yml || true; ln classes/b.yml classes/twin.yml; ln -s ../kept/c.yml classes/c.yml").exits(0);
    let facts = |path: &str| {
        model
            .path(path)
            .symlink_metadata()
            .map(|own| (own.mode(), own.uid(), own.gid(), own.nlink()))
            .unwrap()
    };
    let paths =
        ["classes/a.yml", "classes/b.yml", "classes/twin.yml", "classes/c.yml", "kept/c.yml"];
    let before = paths.map(facts);
    model.run("mv old new").exits(0);
    assert_eq!(paths.map(facts), before);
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
    let outside = || {
        Files::from_iter(
            ["outside", "shelf"].into_iter().flat_map(|folder| files_in(&top.path(folder))),
        )
    };
    let before = outside();
    top.run("-C model mv old new --writable 'classes/**'")
        .exits(1)
        .says("hard link outside the model");
    top.run("-C model mv --class own vendor.own --writable 'classes/**'")
        .exits(1)
        .says("leaves the model");
    top.run("-C model mv --class own ../../outside/x").exits(2).says("not a class name");
    top.write("model/.reclint-journal", r#"{"entries": [{"paths": ["classes/vendor/a.yml"], "moves_to": null, "before": "x", "after": "parameters:\n  old: 1\n"}]}"#);
    top.run("-C model migrate").exits(2).says("outside the model");
    assert_same_files(&outside(), &before);
}
