//! A scratch folder with a model in it, and the binary to run there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Map, Value};
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_reclint");

pub type Files = BTreeMap<String, String>;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn shared(path: &str) -> PathBuf {
    project("../shared").join(path)
}

/// The Python that `.ci/run` has set up, with reclass and the other test tools.
pub fn python() -> Command {
    Command::new(std::env::var_os("RECLINT_PYTHON").unwrap_or("python3".into()))
}

pub struct Sandbox {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let out = String::from_utf8_lossy(&output.stdout).into_owned();
        let err = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(!err.contains("panicked"), "{command:?}: {err}");
        Run { code: output.status.code().unwrap_or(-1), out, err }
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.out, self.err)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.all().contains(text), "`{text}` is not in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Run {
        assert!(!self.all().contains(text), "`{text}` is in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}:\n{}", self.all()))
    }
}

impl Sandbox {
    pub fn new<P: AsRef<str>, T: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, T)>) -> Sandbox {
        let folder = tempfile::tempdir().unwrap();
        let sandbox = Sandbox { root: folder.path().canonicalize().unwrap(), _folder: folder };
        for (path, text) in files {
            sandbox.write(path.as_ref(), text);
        }
        sandbox
    }

    pub fn empty() -> Sandbox {
        Sandbox::new(Files::new())
    }

    pub fn copy_of(folder: &Path) -> Sandbox {
        Sandbox::new(files_in(folder))
    }

    pub fn example() -> Sandbox {
        Sandbox::copy_of(&project("testdata/example"))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} lacks {old}");
        self.write(path, self.read(path).replace(old, new));
    }

    pub fn remove(&self, path: &str) {
        let path = self.path(path);
        if path.is_dir() {
            fs::remove_dir_all(path).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
    }

    pub fn files(&self) -> Files {
        files_in(&self.root)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_remove("CLICOLOR_FORCE")
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        for (name, value) in [("NAME", "reclint tests"), ("EMAIL", "tests@example.org")] {
            command
                .env(format!("GIT_AUTHOR_{name}"), value)
                .env(format!("GIT_COMMITTER_{name}"), value);
        }
        command
    }

    /// The arguments are split as a shell would.
    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(BINARY).args(shlex::split(arguments).unwrap()))
    }

    /// A shell script, in which `reclint` is the binary under test.
    pub fn shell(&self, script: &str) -> Run {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        Run::of(self.command("bash").env("PATH", path).args(["-ec", script]))
    }

    #[track_caller]
    pub fn commit(&self) {
        self.shell("git init -q . && git add -A && git commit -q --allow-empty -m state").exits(0);
    }

    /// Each finding as `path:line rule`. The exit status must agree with them.
    #[track_caller]
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        let run = self.run(&format!("check --format json {arguments}"));
        let report = run.json();
        let mut findings = Vec::new();
        let mut has_error = false;
        for finding in items(&report["findings"]) {
            let path = text(&finding["path"]);
            let line = finding["line"].as_u64().expect("a finding has a line");
            findings.push(format!("{path}:{line} {}", text(&finding["rule"])));
            has_error |= text(&finding["severity"]) == "error";
        }
        run.exits(i32::from(has_error));
        findings
    }

    /// The data of each node, or the kind of its error. The exit status must agree with them.
    #[track_caller]
    pub fn render(&self) -> Value {
        self.render_with("")
    }

    #[track_caller]
    pub fn render_with(&self, flags: &str) -> Value {
        let run = self.run(format!("render --format json {flags}").trim_end());
        let mut nodes = run.json();
        let mut has_error = false;
        for node in nodes.as_object_mut().unwrap().values_mut() {
            has_error |= node.get("error").is_some();
            node.as_object_mut().unwrap().remove("message");
        }
        run.exits(i32::from(has_error));
        nodes
    }

    pub fn oracle(&self) -> Value {
        Run::of(python().arg(shared("tools/oracle.py")).arg(&self.root)).exits(0).json()
    }
}

pub fn files_in(root: &Path) -> Files {
    let mut files = Files::new();
    for entry in WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(root).unwrap().to_string_lossy().into_owned();
            let bytes = fs::read(entry.path()).unwrap();
            files.insert(path, String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    files
}

#[track_caller]
pub fn assert_same_files(actual: &Files, expected: &Files) {
    for path in actual.keys().chain(expected.keys()) {
        let actual = actual.get(path).map_or("(no file)", String::as_str);
        let expected = expected.get(path).map_or("(no file)", String::as_str);
        assert!(actual == expected, "{path} is\n{actual}\n-- but should be\n{expected}");
    }
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => panic!("{value} is not a list"),
    }
}

#[track_caller]
pub fn entries(value: &Value) -> &Map<String, Value> {
    match value {
        Value::Object(entries) => entries,
        _ => panic!("{value} is not a map"),
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    match value {
        Value::String(text) => text,
        _ => panic!("{value} is not text"),
    }
}

/// A number from the environment, for longer runs of the seeded tests.
pub fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |number| number.parse().unwrap())
}
