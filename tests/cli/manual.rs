//! What the manual shows must be true.
//!
//! This file runs the examples of `docs/rules.md`. Each step has a rule, the files before, and the
//! files after or the findings of `check`.

mod console;
mod links;
mod page;

use crate::support::{Files, Sandbox, assert_same_files, project};

const FLAGS: &str = "--rules .rules --read-only classes/system";

struct Example<'a> {
    verb: &'a str,
    /// The texts of its fenced blocks, without the names of their languages.
    blocks: Vec<&'a str>,
    has_findings: bool,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for section in page.split("\n### `").skip(1) {
        let section = section.split("\n## ").next().unwrap();
        let fenced = section.split("```").skip(1).step_by(2);
        examples.push(Example {
            verb: section.split_once('`').unwrap().0,
            blocks: fenced.map(|block| block.split_once('\n').unwrap().1).collect(),
            has_findings: section.contains("`check` reports:"),
        });
    }
    examples
}

/// A line such as `# classes/a.yml` starts a file, and one that ends in `is gone` takes it away.
fn lay_over(files: &mut Files, block: &str) {
    let mut path = "";
    for line in block.lines() {
        match line.strip_prefix("# ").map(|rest| rest.strip_suffix(" is gone").ok_or(rest)) {
            Some(Ok(gone)) => assert!(files.remove(gone).is_some(), "there is no {gone}"),
            Some(Err(next)) => {
                path = next;
                files.insert(path.to_owned(), String::new());
            }
            None => *files.get_mut(path).unwrap() += &format!("{line}\n"),
        }
    }
}

#[test]
fn each_example_of_a_step_does_what_it_shows() {
    let page = std::fs::read_to_string(project("docs/rules.md")).unwrap();
    for Example { verb, blocks, has_findings } in examples(&page) {
        let [steps, before, after] = blocks[..] else { panic!("`{verb}` needs just one example") };
        assert!(steps.starts_with(&format!("- {verb}:")), "`{verb}` shows another step");
        let mut files = Files::new();
        files.insert(".rules/example.yml".to_owned(), format!("id: example\nsteps:\n{steps}"));
        lay_over(&mut files, before);
        files.insert("classes/system/empty.yml".to_owned(), String::new());
        let model = Sandbox::new(&files);

        if has_findings {
            let run = model.run(&format!("check --select example --format concise {FLAGS}"));
            assert_eq!(run.exits(1).out, after);
        } else {
            model.run(&format!("migrate --rule example {FLAGS}")).exits(0);
            lay_over(&mut files, after);
            assert_same_files(&model.files(), &files);
        }
    }
}

#[test]
fn each_step_has_an_example() {
    let page = std::fs::read_to_string(project("docs/rules.md")).unwrap();
    let mut shown: Vec<&str> = examples(&page).iter().map(|example| example.verb).collect();
    let model =
        Sandbox::new([(".rules/a.yml", "id: a\nsteps:\n- zzzzzzzz: 1\n"), ("classes/a.yml", "")]);
    let run = model.run(&format!("check {FLAGS}")).exits(2);
    let message = run.err.lines().next().unwrap();
    let mut known: Vec<&str> = message.split_once("one of: ").unwrap().1.split(", ").collect();
    shown.sort_unstable();
    known.sort_unstable();
    assert_eq!(shown, known);
}

#[test]
fn the_founding_migration_is_learnt_from_a_cluster_that_only_inherits_the_key() {
    let (model, expected) = (Sandbox::example(), Sandbox::example());
    expected.run("migrate").exits(0);
    model.commit();
    model.run("migrate classes/cluster/amber").exits(0);
    let learnt = model.run("learn --id cnis").exits(0).says("only inherits the old key");

    model.write("migrations/cnis.yml", learnt.out);
    model.run("rules test migrations").exits(0).says("1 passed");
    model.run("migrate --rules migrations --rule cnis").exits(0);
    model.remove("migrations");
    assert_same_files(&model.files(), &expected.files());
}
