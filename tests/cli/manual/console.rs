//! Runs the `console` blocks of the manual.
//!
//! The blocks of one page are one shell session, which starts in a stand-in for a clone of the
//! project. A line that starts with `$ ` is a command, and one that ends in `<<EOF` goes on up to
//! the line `EOF`. The lines below it are all that it prints, on both streams. A line `…` stands
//! for any number of lines.

use super::page::{Page, all_pages};
use crate::support::{Sandbox, project, python};

/// The pages that may have no command outside a `console` block.
const WALKTHROUGHS: [&str; 2] = ["README.md", "docs/tutorial.md"];

/// A command that needs more than a plain `cargo test` has.
struct RunElsewhere {
    command: &'static str,
    run_by: &'static str,
}

const PRE_COMMIT_TEST: &str = "the_tutorial_works_with_pre_commit";

const RUN_ELSEWHERE: [RunElsewhere; 5] = [
    RunElsewhere { command: "cargo install --locked --path .", run_by: ".ci/run" },
    RunElsewhere { command: "pip install reclint-*.whl", run_by: ".ci/run, through .ci/pack" },
    RunElsewhere { command: "cargo test", run_by: ".ci/run" },
    RunElsewhere { command: "pre-commit install", run_by: PRE_COMMIT_TEST },
    RunElsewhere { command: "pre-commit run", run_by: PRE_COMMIT_TEST },
];

/// The session prints this after each command, followed by the exit status.
const END_MARK: &str = "@@ exit status ";

struct Step {
    command: String,
    shown: Vec<String>,
}

impl Step {
    fn run_by(&self) -> Option<&'static str> {
        let without_comment = self.command.split(" # ").next().unwrap().trim_end();
        for entry in RUN_ELSEWHERE {
            if entry.command == without_comment {
                return Some(entry.run_by);
            }
        }
        None
    }
}

fn steps(page: &Page) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for block in &page.blocks {
        if block.language != "console" {
            continue;
        }
        assert!(block.lines[0].starts_with("$ "), "{}: a block starts with no `$`", page.path);
        let mut is_in_here_document = false;
        for line in &block.lines {
            if is_in_here_document {
                steps.last_mut().unwrap().command += &format!("\n{line}");
                is_in_here_document = line != "EOF";
            } else if let Some(command) = line.strip_prefix("$ ") {
                steps.push(Step { command: command.to_owned(), shown: Vec::new() });
                is_in_here_document = command.ends_with("<<EOF");
            } else {
                steps.last_mut().unwrap().shown.push(line.clone());
            }
        }
    }
    steps
}

/// The clone is a folder in the sandbox, so that a page may make others beside it.
fn script(steps: &[Step]) -> String {
    let mut script = format!(
        "mkdir reclint
        cd reclint
        cp -R '{0}/testdata' '{0}/.pre-commit-hooks.yaml' .
        git init -q
        git add -A
        git commit -qm clone
        pre-commit() {{ '{1}' -m pre_commit \"$@\"; }}
        export PRE_COMMIT_HOME=$PWD/../pre-commit-home
        set +e
        exec 2>&1\n",
        project("").display(),
        python().get_program().display(),
    );
    for step in steps {
        // The subshell puts the status back, so that the next command can be `echo $?`.
        script += &step.command;
        script += &format!("\nstatus=$?; echo \"{END_MARK}$status\"; (exit $status)\n");
    }
    script
}

fn is_as_shown(printed: &[&str], shown: &[String]) -> bool {
    let Some((first, rest)) = shown.split_first() else {
        return printed.is_empty();
    };
    if first.trim() == "…" {
        return (0..=printed.len()).any(|skipped| is_as_shown(&printed[skipped..], rest));
    }
    !printed.is_empty() && printed[0].trim_end() == first && is_as_shown(&printed[1..], rest)
}

/// Runs the steps in one shell, and describes each that does not do what the page shows.
fn faults(path: &str, steps: &[Step]) -> Vec<String> {
    let session = Sandbox::empty().shell(&script(steps));
    let mut faults = Vec::new();
    let mut rest = session.out.as_str();
    for Step { command, shown } in steps {
        let Some((printed, after)) = rest.split_once(END_MARK) else {
            faults.push(format!("{path}: `{command}` was not run:\n{rest}{}", session.err));
            break;
        };
        let (status, after) = after.split_once('\n').unwrap();
        rest = after;
        // A page may show findings, which give the status 1. A command must show why it fails.
        let is_good_status = status == "0" || (status == "1" && !shown.is_empty());
        let lines: Vec<&str> = printed.lines().collect();
        if !is_good_status || !is_as_shown(&lines, shown) {
            faults.push(format!(
                "{path}: `{command}` exits with {status}, and prints\n{printed}-- but the page shows\n{}\n",
                shown.join("\n")
            ));
        }
    }
    faults
}

/// What a reader may take for a command, though no session runs it.
fn stray_commands(page: &Page) -> Vec<String> {
    let mut stray = Vec::new();
    for block in &page.blocks {
        if block.language != "console" {
            stray.push(block.lines.join("\n"));
        }
    }
    for line in &page.prose {
        let programs = ["reclint", "cargo", "pip", "git", "pre-commit"];
        let names_program = programs.iter().any(|program| line.contains(&format!("`{program} ")));
        if names_program || line.starts_with("    ") || line.starts_with("$ ") {
            stray.push(line.clone());
        }
    }
    stray
}

#[test]
fn each_command_prints_what_its_page_shows() {
    let mut all_faults = Vec::new();
    for page in all_pages() {
        let mut steps = steps(&page);
        steps.retain(|step| step.run_by().is_none());
        if !steps.is_empty() {
            all_faults.extend(faults(&page.path, &steps));
        }
    }
    assert!(all_faults.is_empty(), "{}", all_faults.join("\n"));
}

#[test]
#[ignore = "needs Python with pre-commit"]
fn the_tutorial_works_with_pre_commit() {
    let page = Page::read("docs/tutorial.md");
    let faults = faults(&page.path, &steps(&page));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_readme_and_the_tutorial_have_no_command_that_is_not_run() {
    for path in WALKTHROUGHS {
        let page = Page::read(path);
        assert!(!steps(&page).is_empty(), "{path} has no commands");
        let stray = stray_commands(&page);
        assert!(stray.is_empty(), "{path}: move these into `console` blocks: {stray:#?}");
    }
}

#[test]
fn the_list_of_commands_that_run_elsewhere_is_true() {
    let mut left_out = Vec::new();
    for page in all_pages() {
        for step in steps(&page) {
            if step.run_by() == Some(PRE_COMMIT_TEST) {
                assert_eq!(page.path, "docs/tutorial.md", "no test runs `{}`", step.command);
            }
            if step.run_by().is_some() {
                left_out.push(step.command);
            }
        }
    }
    for RunElsewhere { command, .. } in RUN_ELSEWHERE {
        assert!(left_out.iter().any(|shown| shown.starts_with(command)), "no page has `{command}`");
    }
}

#[test]
fn a_page_that_is_wrong_is_noticed() {
    let count_faults = |block: &str| {
        let page = Page::parse("page.md", &format!("```console\n{block}\n```\n"));
        faults(&page.path, &steps(&page)).len()
    };
    assert_eq!(count_faults("$ last=4\n$ seq $last\n1\n…\n4\n$ echo $?\n0"), 0);
    assert_eq!(count_faults("$ seq 3\n1\n3\n$ seq 2\n1\n$ false\n$ no-such-program\n…"), 4);
    assert_eq!(count_faults("$ exit\n$ true"), 1);

    let page = Page::parse("page.md", "Run `reclint check`.\n```sh\nls\n```\n");
    assert_eq!(stray_commands(&page).len(), 2);
}
