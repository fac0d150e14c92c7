//! Runs the `git` program.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use walkdir::WalkDir;

use crate::base::error::{Error, Result};
use crate::files::discover::is_repository_top;

/// A hook inherits these, and they would point a submodule's git at the outer repository.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"];

/// Git, ready to run in a folder.
pub fn git_in(folder: &Path) -> Command {
    let mut command = Command::new("git");
    for name in HOOK_VARIABLES {
        command.env_remove(name);
    }
    // A submodule's own folder may name a working tree that has gone.
    if folder.join("HEAD").is_file() && folder.join("objects").is_dir() {
        command.args(["--git-dir=.", "--work-tree=."]);
    }
    command.current_dir(folder).arg("--no-optional-locks").arg("--literal-pathspecs");
    command
}

/// Returns the standard output.
pub fn run(folder: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    output(git_in(folder).args(arguments), input)
}

pub fn output(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    command.stdin(if input.is_empty() { Stdio::null() } else { Stdio::piped() });
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(Error::io(Path::new("git")))?;
    let stdin = child.stdin.take();
    // Git answers while it still reads, so writing needs a thread of its own.
    let output = thread::scope(|scope| {
        if let Some(mut stdin) = stdin {
            let write = move || stdin.write_all(input);
            thread::Builder::new().spawn_scoped(scope, write).map_err(Error::no_thread)?;
        }
        child.wait_with_output().map_err(Error::io(Path::new("git")))
    })?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<&str> = complaint.lines().filter(|line| !line.is_empty()).collect();
        return Err(Error::Refused(format!("git: {}", lines.join("; "))));
    }
    Ok(output.stdout)
}

pub fn line(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = run(folder, arguments, b"")?;
    Ok(String::from_utf8_lossy(&output).trim_end_matches('\n').to_owned())
}

/// For an answer that is a path, and so need not be UTF-8.
pub fn path(folder: &Path, arguments: &[&str]) -> Result<PathBuf> {
    let mut output = run(folder, arguments, b"")?;
    output.pop_if(|byte| *byte == b'\n');
    Ok(OsString::from_vec(output).into())
}

/// The fields of an answer to `-z`.
pub fn fields(output: &[u8]) -> impl Iterator<Item = &Path> {
    let all = output.split(|byte| *byte == 0).filter(|field| !field.is_empty());
    all.map(|field| Path::new(OsStr::from_bytes(field)))
}

/// Where a submodule's objects may be: in its checkout, or after it has been moved or removed, in
/// one of the folders that the outer repository keeps for submodules.
pub fn submodule_homes(outer: &Path, submodule: &str) -> Vec<PathBuf> {
    let mut homes = Vec::new();
    let checkout = outer.join(submodule);
    if is_repository_top(&checkout) {
        homes.push(checkout);
    }
    // A linked worktree has such a folder of its own, beside that of the main one.
    for question in ["--git-dir", "--git-common-dir"] {
        let Ok(git_folder) = path(outer, &["rev-parse", question]) else { continue };
        let modules = WalkDir::new(outer.join(git_folder).join("modules"));
        let mut walk = modules.min_depth(1).max_depth(6).sort_by_file_name().into_iter();
        while let Some(Ok(entry)) = walk.next() {
            if entry.path().join("HEAD").is_file() {
                walk.skip_current_dir();
                if !homes.iter().any(|home| home == entry.path()) {
                    homes.push(entry.into_path());
                }
            }
        }
    }
    homes
}
