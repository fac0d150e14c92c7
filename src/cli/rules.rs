//! `reclint rules`

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::args::{Global, Rules, TextFormat};
use super::{Exit, console, workspace};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::wording;
use crate::change::run::{self, Options};
use crate::config::Project;
use crate::files::discover;
use crate::files::write::Lock;
use crate::lint::{self, LINTS};
use crate::model::Model;
use crate::report::catalogue::{self, Item};
use crate::report::{Page, Tone};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{Catalogue, Rule, RuleTest};

pub fn rules(global: &Global, args: &Rules) -> Result<Exit> {
    let here = workspace::working_folder()?;
    let stored = discover::upward(&here).map(|root| workspace::stored(&root, &here)).transpose()?;
    let project = stored.unwrap_or_default().overlay(workspace::flags(global));
    let color = console::wants_color(project.color.as_deref());
    match (args.id.as_deref(), &args.folder) {
        (Some("test"), None) => {
            return test_all(&workspace::catalogue(&project, &here)?.rules, color);
        }
        (Some("test"), Some(folder)) => {
            let mut own = workspace::catalogue(
                &Project { rules: vec![folder.clone()], ..Project::default() },
                &here,
            )?
            .rules;
            own.retain(|rule| rule.origin != Catalogue::BUILT_IN);
            return if own.is_empty() {
                Err(Error::Refused(format!("{folder} holds no rule files")))
            } else {
                test_all(&own, color)
            };
        }
        (_, Some(_)) => {
            return Err(Error::Refused("a folder goes only with `reclint rules test`".to_owned()));
        }
        _ => {}
    }
    let rules = workspace::catalogue(&project, &here)?.rules;
    let mut items: Vec<Item> =
        LINTS.iter().map(Item::of_lint).chain(rules.iter().map(Item::of_rule)).collect();
    if let Some(id) = &args.id {
        let ids: Vec<&str> = items.iter().map(|item| item.id).collect();
        items.retain(|item| item.id == id);
        if items.is_empty() {
            return Err(Error::Refused(format!(
                "there is no lint or rule `{id}`; {}",
                wording::suggest(id, &ids)
            )));
        }
    }
    console::print(&match (args.format, &items[..]) {
        (TextFormat::Human, [only]) => catalogue::explanation(only, color),
        (TextFormat::Human, _) => catalogue::table(&items, color),
        (TextFormat::Json, _) => catalogue::json(&items),
        (TextFormat::Markdown, _) => catalogue::markdown(&items),
    })?;
    Ok(Exit::Done)
}

fn test_all(rules: &[Rule], color: bool) -> Result<Exit> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(limits::STACK_BYTES).build();
    let pool = pool.map_err(|error| Error::Refused(format!("cannot start a thread: {error}")))?;
    let (mut page, mut passed, mut failed) = (Page::new(color), 0, 0);
    for rule in rules {
        if rule.tests.is_empty() {
            page.line(0, Tone::Caution, &format!("none    {} has no tests", rule.id));
        }
        for test in &rule.tests {
            let complaints = pool.install(|| run_test(rule, test))?;
            let (tone, verdict, count) = if complaints.is_empty() {
                (Tone::Good, "ok    ", &mut passed)
            } else {
                (Tone::Bad, "FAILED", &mut failed)
            };
            *count += 1;
            page.line(0, tone, &format!("{verdict}  {}: {}", rule.id, test.name));
            complaints.iter().for_each(|complaint| page.prose(8, Tone::Plain, complaint));
        }
    }
    page.line(0, Tone::Heading, &format!("{passed} passed, {failed} failed"));
    console::print(&page.text).map(|()| Exit::attention_if(failed > 0))
}

/// Migrates a test's files in a scratch folder, twice, and says what is not as expected.
fn run_test(rule: &Rule, test: &RuleTest) -> Result<Vec<String>> {
    let scratch = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
    let root = &scratch.path().canonicalize().map_err(Error::io(scratch.path()))?;
    for (path, text) in test.before.iter().map(|(path, text)| (root.join(path), text)) {
        fs::create_dir_all(path.parent().unwrap_or(root))
            .and_then(|()| fs::write(&path, text))
            .map_err(Error::io(&path))?;
    }
    let open = || {
        let mut project =
            Project { select: vec![rule.id.to_string()], ..workspace::stored(root, root)? };
        // Files that are no part of a model are there to be documents.
        let layout = discover::layout(root);
        let outside = |path: &&String| {
            !path.starts_with('.')
                && ![&layout.classes, &layout.nodes]
                    .iter()
                    .any(|own| Path::new(path).starts_with(own))
        };
        project.documents.0.extend(
            test.before
                .iter()
                .map(|(path, _)| path)
                .filter(outside)
                .flat_map(|path| glob::Pattern::new(&glob::Pattern::escape(path))),
        );
        Ok::<_, Error>(Hierarchy::new(Model::load(root, root, project, &[])?, Scope::All))
    };
    let (hierarchy, mut complaints) = (open()?, Vec::new());
    if let Some(expected) = test.findings {
        let found = lint::check(&hierarchy, &[rule], &[]).diagnostics;
        let lines: String = found
            .iter()
            .map(|own| format!("\n  {}: {}", hierarchy.model.locate(own.place), own.message))
            .collect();
        complaints.extend((found.len() != expected).then(|| {
            format!(
                "expected {}, but there are {}{lines}",
                wording::count(expected, "finding"),
                found.len()
            )
        }));
    }
    let outcome = run::run(&hierarchy, &[rule], Options::default());
    let lines: String = outcome
        .skipped
        .iter()
        .map(|skip| format!("\n  {}: {}", hierarchy.model.locate(skip.place), skip.message))
        .collect();
    complaints.extend((outcome.skipped.len() != test.skipped).then(|| {
        format!("expected {} skipped, but {} are{lines}", test.skipped, outcome.skipped.len())
    }));
    outcome.verified.write(&Lock::take(root, |_| {})?)?;

    let mut expected: BTreeMap<&str, Option<&str>> =
        test.before.iter().map(|(path, text)| (&**path, Some(&**text))).collect();
    for moved in outcome.verified.files().iter().filter(|file| file.before.path != file.after.path)
    {
        expected.extend([(&*moved.before.path, None), (&*moved.after.path, None)]);
    }
    expected.extend(test.after.iter().map(|(path, text)| (&**path, text.as_deref())));
    for (path, wanted) in expected {
        let actual = fs::read_to_string(root.join(path)).ok();
        complaints.extend(match (wanted, actual.as_deref()) {
            (wanted, actual) if wanted == actual => None,
            (Some(wanted), Some(actual)) => Some(format!(
                "{path} differs\n{}",
                similar::TextDiff::from_lines(wanted, actual)
                    .unified_diff()
                    .header("expected", "actual")
            )),
            (Some(_), None) => Some(format!("{path} is missing")),
            (None, _) => Some(format!("{path} should not be there")),
        });
    }
    let again = run::run(&open()?, &[rule], Options::default());
    complaints.extend(
        again
            .verified
            .files()
            .iter()
            .map(|file| format!("a second run changes {} again", file.before.path)),
    );
    Ok(complaints)
}
