//! The proof, fed edits that no planner made. The tables are in `testdata/proofs`, one file for
//! each step, and one each for marks, templates and Airship. The harness plays a planner that lies:
//! it tries every set of claims. A wrong edit must be refused under all of them, and a right one
//! accepted under at least one.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::{
    Account, Attempt, Claim, Excuse, Failure, Fallback, Intent, JointAttempt, Proof, ProvenView,
    StepAccount, prove, prove_by_accounts, prove_together,
};
use crate::analysis::quotation;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::FileId;
use crate::change::GainedKeys;
use crate::config::{self, PROJECT_FILE, Project};
use crate::model::{FileChange, Model};
use crate::resolve::{Hierarchy, Scope};
use crate::rules::{Catalogue, Rule, RuleText};

/// The id that an inline ignore in a table names.
const RULE_ID: &str = "own";

/// Each claim doubles the number of proofs that a row takes.
const MOST_CLAIMS: usize = 6;

/// One model and one step, with edits to judge.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    name: String,
    files: BTreeMap<String, String>,
    /// One step as in a rule file. A fix has none.
    step: Option<String>,
    /// In place of `step`: several, of which those of the first one's kind are proven together.
    #[serde(default)]
    steps: Vec<String>,
    /// Those of the same batch that have proofs of their own.
    #[serde(default)]
    others: Vec<String>,
    /// The step is made already, and the edit is to take these keys out of these nodes.
    gained: Option<BTreeMap<String, Vec<String>>>,
    /// The files that the step may make.
    #[serde(default)]
    reserved: Vec<String>,
    /// The keys that an edit may claim to be about. A number is a list index, and `?unread` or
    /// `?redundant` starts the claim of a fix.
    keys: Vec<String>,
    #[serde(default)]
    right: Vec<Row>,
    #[serde(default)]
    wrong: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Row {
    name: String,
    edit: BTreeMap<String, NewFile>,
    /// The places that were reported as left to a person. They excuse an edit that is missing.
    #[serde(default)]
    skipped: Vec<RowPlace>,
    /// A part of one refusal, under some set of claims.
    says: Option<String>,
    /// The key that one refusal blames, so that the edits for other keys can still be made.
    blames: Option<String>,
    /// A file that one refusal blames, so that the edits of other files can still be made.
    blames_file: Option<String>,
    /// All that the proof of a right edit reports, in the words of `Bench::describe`.
    proves: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum NewFile {
    Text(String),
    Moved { to: String, text: Option<String> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RowPlace {
    path: String,
    key: String,
}

/// What the proof says of one edit, under all sets of claims.
#[derive(Default)]
struct Judgement {
    /// The first set of claims under which it is accepted.
    accepted_with: Option<String>,
    proven: Vec<String>,
    refusals: Vec<String>,
    blamed_keys: Vec<Key>,
    blamed_files: Vec<FileId>,
}

#[derive(Clone)]
struct StepClaim {
    /// A position among steps that have an account each, or else 0.
    step: usize,
    claim: Claim,
}

/// A table's model and rule, loaded.
struct Bench<'a> {
    table: &'a Table,
    before: Hierarchy,
    rule: Option<Rule>,
    /// One for each of `steps`.
    rules: Vec<Rule>,
    others: Vec<Rule>,
    gains: Option<GainedKeys>,
}

impl Bench<'_> {
    fn new(table: &Table) -> Bench<'_> {
        let project = match table.files.get(PROJECT_FILE) {
            Some(text) => config::read(PROJECT_FILE, text, Project::read).unwrap(),
            None => Project::default(),
        };
        let model = Model::from_texts(project, table.files.clone()).unwrap();
        let rule = table.step.as_deref().map(read_rule);
        let reserved = table.reserved.iter().map(|path| FileChange::Reserve { path: path.into() });
        let before = Hierarchy::new(model.apply(reserved.collect()), Scope::All);
        let read_gains = |(node, keys): (&String, &Vec<String>)| {
            (Name::new(node), keys.iter().map(|key| read_key(key)).collect())
        };
        let gains = table.gained.as_ref().map(|gained| gained.iter().map(read_gains).collect());
        let rules = table.steps.iter().map(|step| read_rule(step)).collect();
        let others = table.others.iter().map(|step| read_rule(step)).collect();
        Bench { table, before, rule, rules, others, gains }
    }

    fn id(&self, path: &str) -> FileId {
        let found = self.before.model.iter().find(|(_, file)| file.path() == path);
        found.unwrap_or_else(|| panic!("{}: the model has no {path}", self.table.name)).0
    }

    fn after(&self, row: &Row) -> Hierarchy {
        let mut changes = Vec::new();
        for (path, new) in &row.edit {
            let file = self.id(path);
            match new {
                NewFile::Text(text) => changes.push(FileChange::Edit { file, text: text.clone() }),
                NewFile::Moved { to, text } => {
                    if let Some(text) = text {
                        changes.push(FileChange::Edit { file, text: text.clone() });
                    }
                    changes.push(FileChange::Move { file, to: to.into() });
                }
            }
        }
        self.before.after(self.before.model.apply(changes))
    }

    fn has_account_for_each_step(&self) -> bool {
        let mut steps = self.rules.iter().map(|rule| &rule.steps[0]);
        let Some(first) = steps.next() else { return false };
        first.footprint().is_none()
            || (first.item_footprint().is_some()
                && steps.all(|step| step.item_footprint().is_some()))
    }

    fn possible_claims(&self, row: &Row) -> Vec<StepClaim> {
        let accounts = if self.has_account_for_each_step() { self.rules.len() } else { 1 };
        let mut possible = Vec::new();
        for path in row.edit.keys() {
            for doc in self.before.model.documents(self.id(path)) {
                for key in &self.table.keys {
                    let claim = Claim { doc, key: read_key(key) };
                    possible
                        .extend((0..accounts).map(|step| StepClaim { step, claim: claim.clone() }));
                }
            }
        }
        let table = &self.table.name;
        assert!(possible.len() <= MOST_CLAIMS, "{table}: {}: too many claims to try", row.name);
        possible
    }

    fn intent(&self) -> Intent<'_> {
        match (&self.rule, &self.gains) {
            (Some(rule), Some(gains)) => {
                Intent::DeleteSecondNames { rule: rule.id, step: &rule.steps[0], gains }
            }
            (Some(rule), None) => Intent::Step { rule: rule.id, step: &rule.steps[0] },
            (None, _) => Intent::Fix,
        }
    }

    fn prove<'a>(
        &'a self,
        after: &Hierarchy,
        claims: Vec<StepClaim>,
        excuses: Vec<Excuse>,
    ) -> Result<Proof, Vec<Failure>> {
        let before = &self.before;
        let steps: Vec<_> = self.rules.iter().map(|rule| (rule.id, &rule.steps[0])).collect();
        let with_no_claims = |rule: &'a Rule| StepAccount {
            intent: Intent::Step { rule: rule.id, step: &rule.steps[0] },
            account: Account::default(),
        };
        let others = Vec::from_iter(self.others.iter().map(with_no_claims));
        if self.has_account_for_each_step() {
            let mut accounts = Vec::from_iter(self.rules.iter().map(with_no_claims));
            for StepClaim { step, claim } in claims {
                accounts[step].account.claims.push(claim);
            }
            return prove_by_accounts(before, after, accounts, &others);
        }
        let claims = claims.into_iter().map(|own| own.claim).collect();
        let Some((_, first)) = steps.first() else {
            return prove(&Attempt::new(before, after, self.intent(), Account { claims, excuses }));
        };
        let kind = first.footprint().unwrap().kind;
        let account = Account { claims, excuses: Vec::new() };
        prove_together(JointAttempt {
            before,
            after,
            steps: &steps,
            kind,
            account,
            others: &others,
        })
    }

    fn judge(&self, row: &Row) -> Judgement {
        let after = self.after(row);
        let possible = self.possible_claims(row);
        let excuse =
            |place: &RowPlace| Excuse { file: self.id(&place.path), key: read_key(&place.key) };
        let mut judgement = Judgement::default();
        for subset in 0..1_usize << possible.len() {
            let mut claims = Vec::new();
            let mut shown = Vec::new();
            for (bit, own) in possible.iter().enumerate() {
                if subset & (1 << bit) != 0 {
                    claims.push(own.clone());
                    let Claim { doc, key } = &own.claim;
                    let name = self.before.model[*doc].name;
                    shown.push(format!("`{key}` in document {} of {name}", doc.position()));
                }
            }
            let excuses = row.skipped.iter().map(excuse).collect();
            match self.prove(&after, claims, excuses) {
                Ok(proof) => {
                    judgement.accepted_with = Some(shown.join(", "));
                    judgement.proven = proof.views.iter().map(|view| self.describe(view)).collect();
                    break;
                }
                Err(failures) => {
                    for failure in failures {
                        judgement.refusals.push(quotation::plain(&failure.message));
                        judgement.blamed_keys.extend(failure.key);
                        judgement.blamed_files.extend(failure.files);
                    }
                }
            }
        }
        judgement.refusals.sort();
        judgement.refusals.dedup();
        judgement
    }

    fn describe(&self, proven: &ProvenView) -> String {
        let mut parts = vec![self.before[proven.view].name.to_string()];
        if proven.keeps_failing {
            parts.push("failed before".to_owned());
        }
        for effect in &proven.effects {
            parts.push(format!("{} differs", effect.key));
        }
        for Fallback { key, before, after, .. } in &proven.fallbacks {
            parts.push(format!("{key} falls back from {} to {}", before.python(), after.python()));
        }
        parts.join("; ")
    }

    fn check_right(&self, row: &Row) -> Result<(), String> {
        if row.says.is_some() || row.blames.is_some() || row.blames_file.is_some() {
            return Err("only a wrong edit can have `says` or `blames`".to_owned());
        }
        let judgement = self.judge(row);
        if judgement.accepted_with.is_none() {
            return Err(format!("a right edit is refused: {:?}", judgement.refusals));
        }
        if row.proves.as_ref().is_some_and(|proves| *proves != judgement.proven) {
            return Err(format!("the proof reports {:?}", judgement.proven));
        }
        Ok(())
    }

    fn check_wrong(&self, row: &Row) -> Result<(), String> {
        if row.proves.is_some() {
            return Err("only a right edit can have `proves`".to_owned());
        }
        let Judgement { accepted_with, refusals, blamed_keys, blamed_files, .. } = self.judge(row);
        if let Some(claims) = accepted_with {
            return Err(format!("a wrong edit is accepted with the claims [{claims}]"));
        }

        if let Some(says) = &row.says
            && !refusals.iter().any(|refusal| refusal.contains(says))
        {
            return Err(format!("no refusal says {says:?}: {refusals:?}"));
        }
        if let Some(path) = &row.blames_file
            && !blamed_files.contains(&self.id(path))
        {
            return Err(format!("no refusal blames {path}: {refusals:?}"));
        }
        if let Some(key) = &row.blames
            && !blamed_keys.contains(&read_key(key))
        {
            return Err(format!("no refusal blames `{key}`: {refusals:?}"));
        }
        Ok(())
    }
}

fn read_rule(step: &str) -> Rule {
    let text = format!("id: {RULE_ID}\nsteps:\n- {}\n", step.trim_end().replace('\n', "\n  "));
    let texts = [RuleText { origin: "rule.yml".to_owned(), text }];
    let catalogue = Catalogue::of_texts(&texts).unwrap_or_else(|error| panic!("{step}: {error}"));
    catalogue.rules.into_iter().find(|rule| rule.id.as_str() == RULE_ID).unwrap()
}

fn read_key(text: &str) -> Key {
    let mut key = Key::default();
    for level in text.split_terminator(':') {
        if let Some(name) = level.strip_prefix('?') {
            key.push(Segment::Named(Name::new(name)));
            continue;
        }
        match level.parse() {
            Ok(index) => key.push(Segment::Index(index)),
            Err(_) => key.push(Segment::name(level)),
        }
    }
    key
}

fn check_tables(file: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/proofs").join(file);
    let tables: Vec<Table> = serde_yaml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    assert!(tables.iter().any(|table| !table.right.is_empty()), "{file} has no right edit");
    assert!(tables.iter().any(|table| !table.wrong.is_empty()), "{file} has no wrong edit");
    let mut problems = Vec::new();
    for table in &tables {
        let bench = Bench::new(table);
        for row in &table.right {
            if let Err(problem) = bench.check_right(row) {
                problems.push(format!("{file} / {} / {}: {problem}", table.name, row.name));
            }
        }
        for row in &table.wrong {
            if let Err(problem) = bench.check_wrong(row) {
                problems.push(format!("{file} / {} / {}: {problem}", table.name, row.name));
            }
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn judges_move() {
    check_tables("move.yml");
}

#[test]
fn judges_remove() {
    check_tables("remove.yml");
}

#[test]
fn judges_airship() {
    check_tables("airship.yml");
}

#[test]
fn judges_marks() {
    check_tables("marks.yml");
}

#[test]
fn judges_templates() {
    check_tables("templates.yml");
}

#[test]
fn judges_set() {
    check_tables("set.yml");
}

#[test]
fn judges_add() {
    check_tables("add.yml");
}

#[test]
fn judges_replace() {
    check_tables("replace.yml");
}

#[test]
fn judges_replace_include() {
    check_tables("replace-include.yml");
}

#[test]
fn judges_add_include() {
    check_tables("add-include.yml");
}

#[test]
fn judges_remove_include() {
    check_tables("remove-include.yml");
}

#[test]
fn judges_move_class() {
    check_tables("move-class.yml");
}

#[test]
fn judges_fix() {
    check_tables("fix.yml");
}

#[test]
fn judges_put() {
    check_tables("put.yml");
}

#[test]
fn judges_append() {
    check_tables("append.yml");
}

#[test]
fn judges_remove_value() {
    check_tables("remove-value.yml");
}

#[test]
fn judges_copy() {
    check_tables("copy.yml");
}

#[test]
fn judges_hoist() {
    check_tables("hoist.yml");
}

#[test]
fn judges_steps_together() {
    check_tables("together.yml");
}
