//! Runs a command case, and lists all that is wrong.
//!
//! Beyond what the case asks for, a dry run of `migrate` or `mv` must change nothing and exit as
//! the real run does, and a second run of a command that has written must change nothing and exit
//! as the first.
//! A case with `after: any` and `then` has no second run: its script alone judges the result.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::case::{After, Argument, Case};
use crate::scratch::{Output, Scratch, Snapshot};
use crate::{Result, rule};

/// The exit status for a command that cannot be carried out as given.
const USAGE_ERROR: i32 = 2;

pub fn faults(case: &Case) -> Result<Vec<String>> {
    let mut runner = Runner::set_up(case)?;
    let before = runner.scratch.snapshot()?;
    let dry_run = runner.dry_run(&before)?;

    let output = runner.run(&[])?;
    let after = runner.scratch.snapshot()?;
    runner.check_exit(&output, dry_run.as_ref());
    runner.check_files(&before, &after);
    runner.check_words(&output);
    runner.check_findings(&output)?;
    runner.check_values()?;

    // The second run comes before `then`, because that script may change the files.
    let is_left_to_script = matches!(case.after, After::Any) && case.then.is_some();
    if before != after && !is_left_to_script {
        runner.check_second_run(&output, &after)?;
    }
    runner.check_script(&output)?;

    let mut faults = runner.faults;
    if !faults.is_empty() {
        faults.push(format!("reclint printed:\n{}", output.all()));
    }
    Ok(faults)
}

struct Runner<'a> {
    case: &'a Case,
    scratch: Scratch,
    cwd: PathBuf,
    arguments: Vec<String>,
    faults: Vec<String>,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    rule: String,
    path: String,
    line: u64,
}

impl Runner<'_> {
    fn set_up(case: &Case) -> Result<Runner<'_>> {
        let scratch = Scratch::new(&case.files)?;
        if let Some(script) = &case.setup {
            let output = scratch.shell(script)?;
            if output.code != 0 {
                return Err(format!("`setup` failed:\n{}", output.all()).into());
            }
        }
        let mut arguments: Vec<String> = case.args.iter().map(Argument::to_text).collect();
        if let Some(steps) = &case.rule {
            let folder = scratch.write_rule(&rule::file_text(steps))?;
            let is_check = arguments.first().is_some_and(|command| command == "check");
            let choose = if is_check { "--select" } else { "--rule" };
            arguments.extend(["--rules", &folder, choose, "case"].map(String::from));
        }
        if case.findings.is_some() {
            arguments.extend(["--format", "json"].map(String::from));
        }
        let cwd = scratch.root.join(case.cwd.as_deref().unwrap_or("."));
        Ok(Runner { case, scratch, cwd, arguments, faults: Vec::new() })
    }

    fn command_is(&self, name: &str) -> bool {
        self.arguments.first().is_some_and(|command| command == name)
    }

    fn run(&self, extra: &[&str]) -> Result<Output> {
        let mut arguments: Vec<&str> = self.arguments.iter().map(String::as_str).collect();
        arguments.extend(extra);
        self.scratch.reclint(&arguments, &self.cwd)
    }

    /// Returns nothing for a command that has no dry run, or is one already.
    fn dry_run(&mut self, before: &Snapshot) -> Result<Option<Output>> {
        let has_dry_run = self.command_is("migrate") || self.command_is("mv");
        if !has_dry_run || self.arguments.iter().any(|argument| argument == "--dry-run") {
            return Ok(None);
        }
        let output = self.run(&["--dry-run"])?;
        self.compare_files("the dry run", &self.scratch.snapshot()?, before);
        Ok(Some(output))
    }

    fn check_exit(&mut self, output: &Output, dry_run: Option<&Output>) {
        if !self.case.exit.allows(output.code) {
            self.faults.push(format!("the exit is {}, not {:?}", output.code, self.case.exit));
        }
        if let Some(dry_run) = dry_run
            && dry_run.code != output.code
        {
            self.faults.push(format!("the dry run exits {}, not {}", dry_run.code, output.code));
        }
    }

    fn check_files(&mut self, before: &Snapshot, after: &Snapshot) {
        let After::Files(changes) = &self.case.after else {
            return;
        };
        let mut expected = before.clone();
        for (path, text) in changes {
            match text {
                Some(text) => expected.insert(path.clone(), text.clone().into_bytes()),
                None => expected.remove(path),
            };
        }
        self.compare_files("the run", after, &expected);
    }

    fn compare_files(&mut self, run: &str, actual: &Snapshot, expected: &Snapshot) {
        let paths: BTreeSet<&String> = actual.keys().chain(expected.keys()).collect();
        for path in paths {
            if actual.get(path) != expected.get(path) {
                self.faults.push(format!(
                    "after {run}, {path} is\n{}\n-- but should be\n{}",
                    shown(actual, path),
                    shown(expected, path)
                ));
            }
        }
    }

    fn check_words(&mut self, output: &Output) {
        let printed = output.all();
        for text in &self.case.says {
            if !printed.contains(text) {
                self.faults.push(format!("the output lacks {text:?}"));
            }
        }
        for text in &self.case.never_says {
            if printed.contains(text) {
                self.faults.push(format!("the output holds {text:?}"));
            }
        }
    }

    fn check_findings(&mut self, output: &Output) -> Result<()> {
        let Some(mut expected) = self.case.findings.clone() else {
            return Ok(());
        };
        let report: Report = serde_json::from_value(output.json()?)?;
        let mut actual = Vec::new();
        for finding in report.findings {
            actual.push(format!("{} {}:{}", finding.rule, finding.path, finding.line));
        }
        actual.sort();
        expected.sort();
        let all_match = actual.iter().zip(&expected).all(|(actual, expected)| {
            actual == expected || actual.starts_with(&format!("{expected}:"))
        });
        if actual.len() != expected.len() || !all_match {
            self.faults.push(format!("the findings are {actual:?}, not {expected:?}"));
        }
        Ok(())
    }

    fn check_values(&mut self) -> Result<()> {
        for (node, values) in &self.case.gets {
            let output = self.scratch.reclint(&["render", node, "--format", "json"], &self.cwd)?;
            // Without this, a node that fails would have every key `<unset>`.
            let rendered = output.json()?;
            let Some(parameters) = rendered[node].get("parameters") else {
                self.faults.push(format!("{node} does not render:\n{}", output.all()));
                continue;
            };
            for (key, expected) in values {
                let actual = value_at(parameters, key);
                if actual != *expected {
                    self.faults.push(format!("{node} gets {key} = {actual}, not {expected}"));
                }
            }
        }
        Ok(())
    }

    fn check_second_run(&mut self, first: &Output, after: &Snapshot) -> Result<()> {
        let second = self.run(&[])?;
        self.compare_files("the second run", &self.scratch.snapshot()?, after);
        // After a move, the old name may be gone, and `mv` refuses a name that it cannot find.
        let may_be_gone = self.command_is("mv");
        if second.code != first.code && !(may_be_gone && second.code == USAGE_ERROR) {
            self.faults.push(format!(
                "the second run exits {}, not {}:\n{}",
                second.code,
                first.code,
                second.all()
            ));
        }
        Ok(())
    }

    fn check_script(&mut self, output: &Output) -> Result<()> {
        let Some(script) = &self.case.then else {
            return Ok(());
        };
        self.scratch.write_out(&output.stdout)?;
        let result = self.scratch.shell(script)?;
        if result.code != 0 {
            self.faults.push(format!("`then` failed:\n{}", result.all()));
        }
        Ok(())
    }
}

fn shown(files: &Snapshot, path: &str) -> String {
    match files.get(path) {
        Some(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        None => "(no file)".to_owned(),
    }
}

fn value_at(parameters: &Value, key: &str) -> Value {
    let mut value = parameters;
    for part in key.split(':') {
        let Some(child) = value.get(part) else {
            return json!("<unset>");
        };
        value = child;
    }
    value.clone()
}
