//! The folder that a case runs in, and the programs that run there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::Result;

/// How long one program of a case may run.
const TIME_LIMIT: &str = "60s";
/// The exit status with which `timeout` reports that the time is up.
const TIMED_OUT: i32 = 124;

/// The bytes of each file, by its path.
pub type Snapshot = BTreeMap<String, Vec<u8>>;

pub struct Scratch {
    /// Holds the root, and beside it all that reclint must not take for a part of the model.
    top: PathBuf,
    /// Holds the files of the case.
    pub root: PathBuf,
    _folder: TempDir,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    pub fn json(&self) -> Result<Value> {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => Ok(value),
            Err(error) => Err(format!("the output is not JSON: {error}\n{}", self.all()).into()),
        }
    }
}

impl Scratch {
    pub fn new(files: &BTreeMap<String, String>) -> Result<Scratch> {
        let folder = tempfile::tempdir()?;
        let top = folder.path().canonicalize()?;
        let root = top.join("work");
        fs::create_dir(&root)?;
        fs::create_dir(top.join("bin"))?;
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_reclint"), top.join("bin/reclint"))?;
        for (path, text) in files {
            write(&root.join(path), text)?;
        }
        Ok(Scratch { top, root, _folder: folder })
    }

    /// Writes a rule file, and returns the folder to give to `--rules`.
    pub fn write_rule(&self, text: &str) -> Result<String> {
        let folder = self.top.join("rules");
        write(&folder.join("case.yml"), text)?;
        Ok(folder.display().to_string())
    }

    /// Writes the file that scripts know as `$OUT`.
    pub fn write_out(&self, text: &str) -> Result<()> {
        write(&self.top.join("out"), text)
    }

    /// Reads every file outside `.git`. A link to a file counts as that file.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut files = Snapshot::new();
        let entries = WalkDir::new(&self.root).into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
            let path = entry?.into_path();
            if path.is_file() {
                let name = path.strip_prefix(&self.root)?.display().to_string();
                files.insert(name, fs::read(&path)?);
            }
        }
        Ok(files)
    }

    pub fn shell(&self, script: &str) -> Result<Output> {
        let path = format!("PATH={}:{}", self.top.join("bin").display(), std::env::var("PATH")?);
        self.run("env", &[&path, "bash", "-ec", script], &self.root)
    }

    pub fn reclint(&self, arguments: &[&str], cwd: &Path) -> Result<Output> {
        let output = self.run(env!("CARGO_BIN_EXE_reclint"), arguments, cwd)?;
        if output.stderr.contains("panicked") {
            return Err(output.stderr.into());
        }
        Ok(output)
    }

    fn run(&self, program: &str, arguments: &[&str], cwd: &Path) -> Result<Output> {
        // `timeout` also ends the programs that a script has started.
        let mut command = Command::new("timeout");
        command.args(["--kill-after=5s", TIME_LIMIT, program]).args(arguments);
        command.current_dir(cwd).stdin(Stdio::null());
        command.env("OUT", self.top.join("out"));
        command.env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE");
        command.env("GIT_CONFIG_GLOBAL", "/dev/null");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "t");
            command.env(format!("GIT_{role}_EMAIL"), "t@example.org");
        }

        let output = command.output()?;
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        match output.status.code() {
            Some(TIMED_OUT) => {
                Err(format!("{program} {arguments:?} took over {TIME_LIMIT}").into())
            }
            Some(code) => Ok(Output { code, stdout, stderr }),
            None => Err(format!("{program} {arguments:?}: {}\n{stderr}", output.status).into()),
        }
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    Ok(fs::write(path, text)?)
}
