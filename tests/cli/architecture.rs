//! The rules of `docs/architecture.md` that can be read off the source.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

/// Each folder of `src` uses only those before it.
const FOLDERS: [&str; 15] = [
    "base", "syntax", "config", "files", "model", "resolve", "readers", "analysis", "rules",
    "change", "learn", "lint", "app", "report", "cli",
];

/// What stands outside that order, and may use any folder.
const ENTRY_POINTS: [&str; 3] = ["lib.rs", "main.rs", "fuzz"];

/// Files that are compiled only for tests, beside those whose names end in `tests.rs`.
const TEST_SUPPORT: [&str; 3] = ["base/generated.rs", "config/schema.rs", "resolve/samples.rs"];

/// A file of the product, without its comments and its inline tests.
struct SourceFile {
    /// From `src`.
    path: String,
    code: String,
}

impl SourceFile {
    fn is_in(&self, places: &[&str]) -> bool {
        places.iter().any(|place| self.path.starts_with(place))
    }
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        let is_test = path.ends_with("tests.rs") || path.contains("/tests/");
        if !path.ends_with(".rs") || is_test || TEST_SUPPORT.contains(&path.as_str()) {
            continue;
        }
        let text = fs::read_to_string(entry.path()).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = product.lines().filter(|line| !line.trim_start().starts_with("//"));
        files.push(SourceFile { path, code: lines.collect::<Vec<_>>().join("\n") });
    }
    files
}

/// Fails if the pattern is found outside the given places. It must be found inside them, since
/// otherwise it may be one that can match nothing.
fn assert_only_in(pattern: &str, places: &[&str]) {
    let regex = Regex::new(pattern).unwrap();
    let mut found_inside = false;
    let mut outside = Vec::new();
    for file in source_files() {
        let Some(found) = regex.find(&file.code) else { continue };
        if file.is_in(places) {
            found_inside = true;
        } else {
            outside.push(format!("{}: {}", file.path, found.as_str()));
        }
    }
    assert!(found_inside, "{pattern} is nowhere in {places:?}");
    assert!(outside.is_empty(), "only {places:?} may have this: {outside:#?}");
}

/// The folders that a file names, by `crate::` or by enough `super::` to reach the crate's root.
fn used_folders(file: &SourceFile) -> Vec<String> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)(\bcrate::|(?:super::)+)(\w+|\{)").unwrap());
    let depth = file.path.matches('/').count() + usize::from(!file.path.ends_with("mod.rs"));
    let mut folders = Vec::new();
    for found in PATH.captures_iter(&file.code) {
        if &found[1] == "crate::" || found[1].matches("super").count() >= depth {
            folders.push(found[2].to_owned());
        }
    }
    folders
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let mut problems = Vec::new();
    let mut uses = 0;
    for file in source_files().iter().filter(|file| !file.is_in(&ENTRY_POINTS)) {
        let folder = file.path.split('/').next().unwrap();
        let Some(position) = FOLDERS.iter().position(|known| *known == folder) else {
            problems.push(format!("{} is in no known folder", file.path));
            continue;
        };
        for used in used_folders(file) {
            uses += 1;
            if !FOLDERS[..=position].contains(&used.as_str()) {
                problems.push(format!("{} uses `{used}`", file.path));
            }
        }
    }
    assert!(uses > 0);
    assert!(problems.is_empty(), "{problems:#?}");
}

#[test]
fn the_manual_lists_the_folders_in_this_order() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/architecture.md");
    let text = fs::read_to_string(path).unwrap();
    let regex = Regex::new(r"(?m)^### `(\w+)/`").unwrap();
    let listed: Vec<String> = regex.captures_iter(&text).map(|found| found[1].to_owned()).collect();
    assert_eq!(listed, FOLDERS);
}

/// The modules that a file of `change` names beside its own, however it reaches them.
fn uses_part_of_change(file: &SourceFile, part: &str) -> bool {
    let pattern = format!(r"(change|super)::(\{{[^;]*)?\b{part}\b");
    Regex::new(&pattern).unwrap().is_match(&file.code)
}

#[test]
fn the_proof_and_the_planner_use_nothing_of_each_other() {
    let files = source_files();
    for file in &files {
        let forbidden: &[&str] = if file.is_in(&["change/prove/"]) {
            &["plan", "edit", "run"]
        } else if file.is_in(&["change/plan/", "change/edit/"]) {
            &["prove", "run"]
        } else {
            &[]
        };
        for part in forbidden {
            assert!(!uses_part_of_change(file, part), "{} uses change::{part}", file.path);
        }
    }
    for part in ["plan", "edit", "prove"] {
        let mut run = files.iter().filter(|file| file.is_in(&["change/run/"]));
        assert!(run.any(|file| uses_part_of_change(file, part)), "run does not use {part}");
    }
}

#[test]
fn only_files_touches_the_disk_or_starts_a_process() {
    let pattern = concat!(
        r"\bfs::|\bCommand::new|\bprocess::Command|\bWalkDir\b|\btempfile::",
        r"|\.(exists|canonicalize|read_dir|read_link|is_dir|is_file|(symlink_)?metadata)\(\)",
    );
    assert_only_in(pattern, &["files/"]);
}

#[test]
fn only_proven_files_reach_the_writer() {
    assert_only_in(r"\bTransaction\b", &["files/write/", "change/run/verified.rs"]);
}

#[test]
fn only_the_command_line_prints() {
    assert_only_in(r"\be?print(ln)?!|\bstd(out|err|in)\(\)", &["cli/"]);
}

#[test]
fn only_the_gate_hides_secrets() {
    assert_only_in(r"<hidden>", &["report/gate/"]);
    assert_only_in(r"\bCleared::new\b", &["report/gate/"]);
    assert_only_in(r"\.show_secrets\b", &["report/gate/", "cli/"]);
    assert_only_in(r"\bsecret::", &["report/gate/", "app/secrets.rs"]);
}

/// The files with the structs that all formats of `check`, `migrate`, `mv` and `diff` are made from.
const REPORT_STRUCTS: [&str; 7] = [
    "report/check/checked.rs",
    "report/check/finding.rs",
    "report/comparison/mod.rs",
    "report/location.rs",
    "report/migration/files.rs",
    "report/migration/migrated.rs",
    "report/patch/readable.rs",
];

/// Their fields that hold only paths, names, commands and fixed words, and the exact `patch`.
const FIELDS_WITHOUT_VALUES: [&str; 13] = [
    "root",
    "path",
    "repository_path",
    "moves_to",
    "place",
    "cluster",
    "chain",
    "command",
    "read_only_advice",
    "caveats",
    "summary",
    "explanation",
    "patch",
];

#[test]
fn the_text_in_a_report_has_passed_the_gate() {
    let field = Regex::new(r"(?m)^    pub\S* (\w+): (.*),$").unwrap();
    let holds_text = Regex::new(r"\b(String|Value|Effects?|Warning|Skip|Help|Fault)\b").unwrap();
    let mut files = source_files();
    files.retain(|file| file.is_in(&REPORT_STRUCTS));
    assert_eq!(files.len(), REPORT_STRUCTS.len());
    for file in files {
        for found in field.captures_iter(&file.code) {
            let (_, [name, kind]) = found.extract();
            let is_safe = kind.contains("Cleared<") || FIELDS_WITHOUT_VALUES.contains(&name);
            assert!(
                is_safe || !holds_text.is_match(kind),
                "{}: `{name}` is not `Cleared`",
                file.path
            );
        }
    }
}

#[test]
fn only_the_salt_modules_know_the_keys_of_a_salt_master() {
    assert_only_in(r#""reclass:storage|"storage""#, &["model/salt/", "resolve/salt/"]);
}

#[test]
fn only_the_libyaml_binding_is_unsafe() {
    assert_only_in(r"\bunsafe(_code| \{| fn| impl)", &["syntax/yaml/libyaml.rs"]);
}

#[test]
fn no_type_name_is_defined_twice_outside_the_wire_types() {
    // An associated type is indented, and is no definition of its own.
    let pattern = r"(?m)^(?:\s*(?:pub\S* )?(?:struct|enum|trait)|(?:pub\S* )?type) (\w+)";
    let regex = Regex::new(pattern).unwrap();
    let mut definitions: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for file in source_files().iter().filter(|file| !file.is_in(&["report/wire/"])) {
        for found in regex.captures_iter(&file.code) {
            definitions.entry(found[1].to_owned()).or_default().push(file.path.clone());
        }
    }
    assert!(definitions.contains_key("Model"));
    definitions.retain(|_, paths| paths.len() > 1);
    assert!(definitions.is_empty(), "{definitions:#?}");
}
