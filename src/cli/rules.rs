//! `reclint rules`

use std::collections::BTreeMap;

use camino::Utf8Path;

use super::args::{Global, Rules, TextFormat};
use super::{Exit, console, workspace};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::wording;
use crate::change::run::{self, Options};
use crate::config::{self, PROJECT_FILE, Project};
use crate::files::{Texts, discover};
use crate::lint::{self, LINTS};
use crate::model::Model;
use crate::report::catalogue::{self, Item};
use crate::report::{Page, Tone};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{Catalogue, Rule, RuleTest, TestFile};

pub fn rules(global: &Global, args: &Rules) -> Result<Exit> {
    let here = discover::working_folder()?;
    let stored = discover::upward(&here).map(|root| workspace::stored(&root, &here)).transpose()?;
    let project = stored.unwrap_or_default().overlay(workspace::flags(global));
    let color = console::wants_color(project.color);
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

/// The model of a test's files, as they are before or after its migration.
fn open_test(rule: &Rule, test: &RuleTest, texts: &Texts) -> Result<Hierarchy> {
    let settings = texts.get(PROJECT_FILE).unwrap_or_default();
    let mut project = config::read(PROJECT_FILE, settings, Project::read)?;
    project.select = vec![rule.id.to_string()];
    // Files that are no part of a model are there to be documents.
    let layout = texts.layout();
    for TestFile { path, .. } in &test.before {
        let is_in = |folder: &str| Utf8Path::new(path).starts_with(folder);
        if !path.starts_with('.')
            && !is_in(&layout.classes)
            && !is_in(&layout.nodes)
            && let Ok(glob) = glob::Pattern::new(&glob::Pattern::escape(path))
        {
            project.documents.0.push(glob);
        }
    }
    Ok(Hierarchy::new(Model::from_texts(project, texts.clone())?, Scope::All))
}

/// Migrates a test's files in memory, twice, and says what is not as expected.
fn run_test(rule: &Rule, test: &RuleTest) -> Result<Vec<String>> {
    let mut texts = Texts::default();
    for TestFile { path, text } in &test.before {
        texts.insert(path, text);
    }
    let hierarchy = open_test(rule, test, &texts)?;
    let mut complaints = Vec::new();
    if let Some(expected) = test.findings {
        let found = lint::check(&hierarchy, &[rule], Default::default()).diagnostics;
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
        .map(|own| {
            format!("\n  {}: {}", hierarchy.model.locate_in(own.skip.place), own.skip.message)
        })
        .collect();
    complaints.extend((outcome.skipped.len() != test.skipped).then(|| {
        format!("expected {} skipped, but {} are{lines}", test.skipped, outcome.skipped.len())
    }));
    for file in outcome.verified.files() {
        texts.remove(file.before.path());
    }
    for file in outcome.verified.files() {
        texts.insert(file.after.path(), file.after.text());
    }

    let mut expected: BTreeMap<&str, Option<&str>> =
        test.before.iter().map(|file| (&*file.path, Some(&*file.text))).collect();
    for moved in
        outcome.verified.files().iter().filter(|file| file.before.path() != file.after.path())
    {
        expected
            .extend([(moved.before.path().as_str(), None), (moved.after.path().as_str(), None)]);
    }
    expected.extend(test.after.iter().map(|file| (&*file.path, file.text.as_deref())));
    for (path, wanted) in expected {
        complaints.extend(match (wanted, texts.get(path)) {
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
    let again = run::run(&open_test(rule, test, &texts)?, &[rule], Options::default());
    complaints.extend(
        again
            .verified
            .files()
            .iter()
            .map(|file| format!("a second run changes {} again", file.before.path())),
    );
    Ok(complaints)
}
